# Company and theft.
kbd: 1

actions:
  talk: {animation: talk, sound: speech}
  steal: {animation: reach}

classes:
  # The part of every humanoid that deals with other people.
  sociable:
    services:
      chat:
        action: talk
        when: actor != self
        reach: 2
        takes: 6s
        do: [self.loneliness -= 40, actor.loneliness -= 40]
      lose_purse:
        action: steal
        when: actor != self && self.spending_money >= 1
        cost: 5
        reach: 1
        takes: 3s
        do: [self.spending_money -= 1, {create: loose_coin}]
      be_robbed:
        action: steal
        when: actor != self && !is(self, "pilferer")
        cost: 5
        reach: 1
        takes: 3s
        do: [{supply: currency, to: actor}]
  neighbourly: {goals: [talk]}
  talker: {is: [humanoid]}
  pilferer:
    is: [humanoid]
    can: [steal, pick_lock, search]
    respects: nothing
    goals: [snatch, pocket, ransack]
    services:
      spend:
        every: 2min
        demands: [{class: currency, fate: consume}]

goals:
  talk:
    gives: talker
    for: {other: humanoid}
    when: actor.loneliness > 50 && other != actor && is(other, "monstrous") == is(actor, "monstrous") && distance(actor, other) <= 20
    want: actor.loneliness < was(actor.loneliness)
    priority: 22
  steal:
    gives: pilferer
    for: {mark: humanoid}
    when: amount(actor, "currency") < 2 && !is(mark, "pilferer") && mark.spending_money >= 1 && distance(actor, mark) <= 15
    want: mark.spending_money < was(mark.spending_money)
    priority: 25
  snatch:
    for: {loot: valuable}
    when: is(loot, "portable") && !is(holder(loot), "animate")
    want: holds(actor, loot)
    priority: 32
  pocket:
    when: any("currency", distance(actor, it) <= 10 && (holder(it) == space(actor) || is(holder(it), "surface")))
    want: amount(actor, "currency") > was(amount(actor, "currency"))
    priority: 31
  ransack:
    for: {cache: searchable}
    when: '!cache.searched'
    want: cache.searched
    priority: 30
