# What the planner is asked of each person of a new level: a plan for the want of each goal one of whose classes it is of.
# Goals whose names start with one word are alternatives, tried in order. A want may be the name of one of std's goals.
kbd: 1
goals:
  # A guest is served at its seat, by staff whose work it is to fetch food.
  eat as a guest: {for: {person: patron}, want: 'actor.seated && any("server", true)'}
  eat: {for: {person: dweller}, want: eat}
  drink: {for: {person: dweller}, want: drink}
  sleep: {for: {person: dweller}, want: go_to_bed}
  work at a stove: {for: {person: kitchen_worker}, want: actor.goods_made > was(actor.goods_made)}
  work at a craft: {for: {person: craft_worker}, want: craft}
  work in a field: {for: {person: field_worker}, want: 'any("cultivated", it.moisture > 70)'}
  work in a wood: {for: {person: tree_feller}, want: chop}
  work as a guard: {for: {person: sentry}, want: 'any("guard_post", it.unwatched < 1)'}
  work as a waiter: {for: {person: server}, want: 'amount(actor, "edible") >= 1'}
  work at books: {for: {person: learner}, want: study}
  work a shift:
    for: &shift_workers
      {a: desk_worker, b: paper_worker, c: console_worker, d: lab_worker, e: counter_worker, f: bench_worker, g: enthroned_worker, h: altar_worker, i: instructor}
    want: do_shift
  work at any station: {for: *shift_workers, want: 'any("workstation", workplace_of(it, actor) && it.shifts_worked > 0)'}

# The state in which they are put first: needy, on duty and past bedtime.
day: {start: "23:45"}
classes:
  needy: {attributes: {hunger: 80, thirst: 80, fatigue: 80, visiting: false, learning: 0, work_start: 20, work_end: 4}}
