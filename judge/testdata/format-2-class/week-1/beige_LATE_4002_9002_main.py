print('beige_LATE_4002_9002')
