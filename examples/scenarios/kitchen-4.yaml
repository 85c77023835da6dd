format: 1
name: Every task of kitchen 4
description: Play it at version 4-clean.
game: kitchen
seed: 0
turns:
  - input: take lettuce
  - input: chop lettuce
  - input: plate lettuce
  - input: take tomato
  - input: chop tomato
  - input: plate tomato
  - input: serve salad
    expect:
      facts: {served.salad: 1}
  - input: take onion
  - input: chop onion
  - input: plate onion
  - input: take tomato
  - input: chop tomato
  - input: plate tomato
  - input: serve salsa
    expect:
      facts: {served.salsa: 1}
  - input: take tomato
  - input: chop tomato
  - input: cook tomato
  - input: plate tomato
  - input: serve tomato soup
    expect:
      facts: {served.tomato_soup: 1}
  - input: take onion
  - input: chop onion
  - input: cook onion
  - input: plate onion
  - input: serve onion soup
    expect:
      facts: {served.onion_soup: 1}
  - input: take meat
  - input: cook meat
  - input: plate meat
  - input: serve steak
    expect:
      facts: {served.steak: 1}
  - input: take fish
  - input: chop fish
  - input: plate fish
  - input: take lettuce
  - input: chop lettuce
  - input: plate lettuce
  - input: serve sashimi
    expect:
      facts: {served.sashimi: 1}
  - input: take bun
  - input: plate bun
  - input: take meat
  - input: cook meat
  - input: plate meat
  - input: take lettuce
  - input: chop lettuce
  - input: plate lettuce
  - input: serve burger
    expect:
      facts:
        served.salad: 1
        served.salsa: 1
        served.tomato_soup: 1
        served.onion_soup: 1
        served.steak: 1
        served.sashimi: 1
        served.burger: 1
