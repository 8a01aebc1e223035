# Names that are keywords, collide, or try to leave their quotes.
kbd: 1
attributes:
  class: {default: 1}
  attributes: {default: false}
  to_string: {states: [on, "2nd", value__, 'a"b', null_]}
  to: {states: [string_on]}
  states: {states: [states, States]}
  __proto__: {default: 0}
actions:
  new: {animation: 'Armature|Sit "down" \ ${x} */ {{.}}', sound: "line\nbreak\u2028\u202e 🍰"}
  pick_up: {animation: Idle}
  pickUp: {animation: idle}
  equals: {animation: "!!!"}
  actions: {animation: "01"}
classes:
  func: {can: [new], attributes: {class: 2, attributes: true, to_string: "2nd"}}
  classes: {services: {go: {action: new, do: [actor.class = 5]}}}
  café: {}
  кошка: {}
  猫: {}
instances:
  me: {class: func}
  it_: {class: classes}
