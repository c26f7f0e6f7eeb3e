print('amber_4001_9001')
