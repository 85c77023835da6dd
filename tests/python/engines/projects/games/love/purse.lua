return { gold = 10 }
