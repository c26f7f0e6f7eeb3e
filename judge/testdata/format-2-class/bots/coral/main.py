print('coral_4003_9003')
