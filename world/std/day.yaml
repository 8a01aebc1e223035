kbd: 1
day: {length: 24min, start: '08:00'}
