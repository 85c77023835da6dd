VAR coins = 3
LIST bag = rope, (hat)
-> gate

=== gate ===
A troll keeps the bridge.
+ {coins >= 2} [Pay]
    ~ coins = coins - 2
    -> far_bank
* [Wade] -> river
* [Sulk] -> ditch

=== river ===
The water is cold.
* [Swim on] -> far_bank
* [Grab the rope]
    ~ bag += rope
    -> gate
* [Dive] -> depths

=== depths ===
You find nothing more.

=== ditch ===
It is muddy here, and a sign says \{wet\}.
+ [Sit] -> ditch
+ [Sigh] -> ditch

=== far_bank ===
You are across, with {coins} coins.
* {bag ? rope} [Climb] You see the sea.
    -> END
* {coins > 5} [Buy the castle] -> castle
* [Go home] You sleep well.
    -> END

=== castle ===
It is draughty.
-> END
