import random

import purse
import pygame

price = 3
apples = 0
dice = 0
shimmer = 0.0


def buy():
    global apples
    if purse.gold >= price:
        purse.gold -= price
        apples += 1


pygame.init()
screen = pygame.display.set_mode((64, 64))
font = pygame.font.Font(None, 12)
while True:
    for event in pygame.event.get():
        if event.type == pygame.KEYDOWN and event.key == pygame.K_b:
            buy()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
            random.seed()
            dice = random.randrange(1000)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.pos < (10, 10) and apples > 0:
            apples -= 1
            purse.gold += 2
    shimmer = pygame.time.get_ticks() * 0.25
    screen.blit(font.render(f"Gold: {purse.gold}", False, "white"), (0, 0))
    pygame.display.flip()
