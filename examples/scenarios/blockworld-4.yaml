format: 1
name: Every task of blockworld 4
description: Play it at version 4-clean.
game: blockworld
seed: 67
turns:
  - input: mine tree
    expect:
      facts: {task.collect_log: 1}
  - input: craft planks
  - input: craft stick
  - input: mine tree
  - input: craft planks
  - input: craft crafting_table
  - input: mine tree
  - input: craft planks
  - input: craft wooden_pickaxe
  - input: mine stone
  - input: mine stone
  - input: craft stone_sword
    expect:
      facts: {task.craft_stone_sword: 1}
  - input: mine tree
  - input: attack sheep
  - input: wait
  - input: wait
  - input: wait
  - input: wait
  - input: wait
  - input: attack sheep
  - input: wait
  - input: wait
  - input: wait
  - input: wait
  - input: wait
  - input: attack zombie
    expect:
      facts: {task.fight_zombie: 1}
  - input: eat rotten_flesh
  - input: attack sheep
  - input: attack zombie
  - input: attack creeper
  - input: craft bed
    expect:
      facts: {task.craft_bed: 1}
  - input: enter caves
  - input: mine iron_ore
    expect:
      facts: {task.collect_iron_ore: 1}
  - input: attack spider
  - input: mine coal_ore
  - input: mine stone
  - input: mine stone
  - input: mine stone
  - input: eat rotten_flesh
  - input: mine stone
  - input: craft planks
  - input: craft crafting_table
  - input: craft furnace
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: attack skeleton
    expect:
      facts: {task.fight_skeleton: 1}
  - input: enter overworld
  - input: mine tree
  - input: craft planks
  - input: craft stick
  - input: craft iron_pickaxe
    expect:
      facts: {task.craft_iron_pickaxe: 1}
  - input: mine tree
  - input: enter caves
  - input: mine iron_ore
  - input: attack skeleton
  - input: attack spider
  - input: smelt iron_ore
  - input: attack zombie
  - input: eat rotten_flesh
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: craft iron_sword
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: attack skeleton
  - input: attack spider
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: attack skeleton
  - input: smelt iron_ore
  - input: craft iron_armor
  - input: attack zombie
  - input: eat rotten_flesh
  - input: mine diamond_ore
    expect:
      facts: {task.collect_diamond: 1}
  - input: enter overworld
  - input: enter caves
  - input: mine iron_ore
  - input: attack spider
  - input: smelt iron_ore
  - input: attack skeleton
  - input: craft flint_and_steel
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: attack zombie
  - input: eat rotten_flesh
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: mine iron_ore
  - input: smelt iron_ore
  - input: craft bucket
  - input: fill bucket
  - input: quench lava
  - input: mine obsidian
  - input: mine obsidian
  - input: fill bucket
  - input: quench lava
  - input: mine obsidian
  - input: enter overworld
  - input: build portal
  - input: light portal
  - input: enter nether
  - input: wait
  - input: attack magma_cube
  - input: attack magma_cube
  - input: attack blaze
    expect:
      facts:
        task.collect_log: 1
        task.collect_iron_ore: 1
        task.collect_diamond: 1
        task.craft_stone_sword: 1
        task.craft_bed: 1
        task.craft_iron_pickaxe: 1
        task.fight_zombie: 1
        task.fight_skeleton: 1
        task.fight_blaze: 1
