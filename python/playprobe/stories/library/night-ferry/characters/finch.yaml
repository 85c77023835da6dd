name: Finch
role: a young clockmaker with a heavy trunk
personality: >
  Nervous and very polite. He says "sorry" all the time, and compares everything to clocks and gears.
secret: He rings the bell with a clockwork hammer, to stop the ferry over the village so that he can dive.
relationships:
  player: He hopes for an ally.
  orla: He is afraid of her.
markers: [sorry, clock, gear]
