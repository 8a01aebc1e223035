# What the planner is asked of each person of a new level: a plan for the want of each goal whose for it fits.
kbd: 1
goals:
  eat: {for: {person: humanoid}, want: actor.hunger < was(actor.hunger)}
  drink: {for: {person: humanoid}, want: actor.thirst < was(actor.thirst)}
  sleep: {for: {person: humanoid}, want: actor.fatigue < was(actor.fatigue)}
# The state in which they are put first. A guest who has waited long enough helps itself.
day: {start: "23:45"}
classes:
  needy: {attributes: {hunger: 80, thirst: 80, fatigue: 80, visiting: false, waited: 10}}
