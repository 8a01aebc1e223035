# What the planner is asked of each person of a new level: a plan for the want of each goal whose class it is of.
# Goals whose names start with one word are alternatives. A want may be the name of one of std's goals.
kbd: 1
goals:
  eat: {for: {person: dweller}, want: eat}
  # A guest is served at its seat, by staff whose work it is to fetch food.
  eat as a guest: {for: {person: patron}, want: 'actor.seated && any("server", true)'}
  drink: {for: {person: dweller}, want: drink}
  sleep: {for: {person: dweller}, want: go_to_bed}
  work at a stove: {for: {person: kitchen_worker}, want: actor.goods_made > was(actor.goods_made)}
  work at a craft: {for: {person: craft_worker}, want: craft}
  work in a field: {for: {person: field_worker}, want: 'any("cultivated", it.moisture > 70)'}
  work in a wood: {for: {person: tree_feller}, want: chop}
  work as a guard: {for: {person: sentry}, want: 'any("guard_post", it.unwatched < 1)'}
  work as a waiter: {for: {person: server}, want: 'amount(actor, "edible") >= 1'}
  work at books: {for: {person: learner}, want: study}
  work at a desk: {for: {person: desk_worker}, want: do_shift}
  work at papers: {for: {person: paper_worker}, want: do_shift}
  work at a console: {for: {person: console_worker}, want: do_shift}
  work in a laboratory: {for: {person: lab_worker}, want: do_shift}
  work at a counter: {for: {person: counter_worker}, want: do_shift}
  work at a bench: {for: {person: bench_worker}, want: do_shift}
  work on a throne: {for: {person: enthroned_worker}, want: do_shift}
  work at an altar: {for: {person: altar_worker}, want: do_shift}
  work in a class: {for: {person: instructor}, want: do_shift}

# The state in which they are put first: needy, on duty and past bedtime.
day: {start: "23:45"}
classes:
  needy: {attributes: {hunger: 80, thirst: 80, fatigue: 80, visiting: false, learning: 0, work_start: 20, work_end: 4}}
