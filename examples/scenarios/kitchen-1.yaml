format: 1
name: Every task of kitchen 1
description: Play it at version 1-clean.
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
      facts:
        served.salad: 1
        served.salsa: 1
        served.tomato_soup: 1
        served.onion_soup: 1
