gold = 10
