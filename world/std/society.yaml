# Company, friends and dislikes, debts, and crime.
kbd: 1

attributes:
  sociability: {min: 0, max: 100}
  # Those of like temperament get on.
  temperament: {min: 0, max: 100}
  wanted: {default: false}
  remorse: {min: 0, max: 100}

valued_relations:
  liking: {min: -100, max: 100, keeps: 32}
  # In coins.
  debt: {min: 0}

actions:
  talk: {animation: talk, sound: speech}
  steal: {animation: reach}
  report: {animation: talk, sound: speech}
  arrest: {animation: reach, sound: speech}
  repay: {animation: hand_over, sound: coins}
  give_back: {animation: hand_over}

predicates:
  # Lonely enough to look for company, and not tied to a bed or a table.
  seeks_company: it.loneliness + it.sociability / 2 > 60 && at_leisure(it)
  good_company: >-
    it != judge && it.health > 0 && !at_odds(it, judge) && at_leisure(it) && liking(it, judge) > -30 && urgency(it) < 39
  can_take_report: it != judge && distance(it, judge) <= 100 && it.health > 0 && !at_odds(it, judge) && urgency(it) <= 80
  anothers: exists(linked_from(it, "owns", "sociable")) && !related(judge, "owns", it)

incidents:
  theft:
    actions: [steal, pick_up]
    noticed_by: sociable
    when: >-
      is(actor, "sociable") && (is(target, "sociable") || (is(actor, "pilferer") || is(actor, "player")) && anothers(target, actor)) &&
      !is(self, "pilferer") && !is(self, "monstrous") && sees(self, actor)
    lasts: 12 game h
    do:
      - liking(self, actor) = min(liking(self, actor), -40)
      - if: saw(self, "theft", actor, target)
        do: [actor.wanted = true]

categories:
  lawkeeper:
    for: {is: [sentry], not: [monstrous, player]}
    can: [arrest]
    goals: [arrest_thief, subdue]

classes:
  # The part of every humanoid that deals with other people.
  sociable:
    attributes: {sociability: 20..80, temperament: 0..100, wanted: false, remorse: 0}
    services:
      chat:
        action: talk
        when: actor != self && self.health > 0 && !self.asleep && !at_odds(self, actor) && liking(self, actor) > -30
        together: 39
        reach: 2
        takes: 6s
        do:
          - self.loneliness -= 40
          - actor.loneliness -= 40
          - liking(self, actor) += 16 - abs(self.temperament - actor.temperament) / 3
          - liking(actor, self) += 16 - abs(self.temperament - actor.temperament) / 3
          - {tell: theft}
          - {tell: assault}
      lose_purse:
        action: steal
        when: actor != self && self.spending_money >= 1
        cost: 5
        reach: 1
        takes: 3s
        do: [self.spending_money -= 1, {create: loose_coin}, 'debt(actor, self) += 1']
      be_robbed:
        action: steal
        when: actor != self && !is(self, "pilferer")
        cost: 5
        reach: 1
        takes: 3s
        do: [{supply: currency, to: actor}, 'debt(actor, self) += 1']
      hear_report:
        action: report
        when: is(self, "sentry") && actor != self && self.health > 0
        cost: 0.5
        together: 80
        reach: 3
        takes: 3s
        do: [{tell: theft}, {tell: assault}]
      be_arrested:
        action: arrest
        when: actor != self && self.wanted && self.health > 0
        together: 89
        reach: 1.5
        takes: 4s
        do:
          - self.wanted = false
          - self.remorse = 100
          - each: valuable
            in: self
            where: anothers(it, self)
            do: [{ask: give_back, for: {loot: it, owner: 'linked_from(it, "owns", "sociable")'}}]
      get_over_it: {when: self.remorse > 0, every: 1 game h, do: [self.remorse -= 4]}
      be_repaid:
        action: repay
        when: debt(actor, self) >= 1 && self.health > 0
        demands: [{class: currency, fate: consume}]
        together: 45
        reach: 1.5
        takes: 2s
        do: [self.spending_money += 1, 'debt(actor, self) -= 1']
      be_repaid_from_purse:
        action: repay
        when: debt(actor, self) >= 1 && self.health > 0 && actor.spending_money >= 1
        cost: 2
        together: 45
        reach: 1.5
        takes: 2s
        do: [actor.spending_money -= 1, self.spending_money += 1, 'debt(actor, self) -= 1']
      get_back:
        action: give_back
        with: valuable
        when: actor != self
        reach: 1.5
        takes: 2s
        do: [{move: tool, to: self}]
  # What people who live by themselves do about one another.
  neighbourly:
    is: [wary_person]
    can: [report, repay]
    goals: [talk, visit_friend, report_theft, report_assault, repay_debt]
  talker: {is: [humanoid]}
  pilferer:
    is: [humanoid]
    can: [steal, pick_lock, search, repay, give_back]
    respects: nothing
    goals: [snatch, pocket, ransack, repay_debt]
    services:
      spend:
        every: 2min
        demands: [{class: currency, fate: consume}]

goals:
  talk:
    gives: talker
    for: {other: humanoid}
    when: >-
      seeks_company(actor) && distance(actor, other) <= 30 && good_company(other, actor) &&
      (liking(actor, other) > -10 || actor.loneliness > 85) && other.loneliness > 0
    want: other.loneliness < was(other.loneliness)
    priority: 20 + actor.loneliness / 8
    commitment: 8
  visit_friend:
    for: {friend: humanoid}
    when: >-
      liking(actor, friend) >= 15 && seeks_company(actor) && distance(actor, friend) <= 60 && good_company(friend, actor) &&
      friend.loneliness > 0
    want: friend.loneliness < was(friend.loneliness)
    priority: 21 + actor.loneliness / 8 + liking(actor, friend) / 20
    commitment: 8
  repay_debt:
    for: {creditor: humanoid}
    agents: all
    when: >-
      debt(actor, creditor) >= 1 && (!is(actor, "pilferer") || actor.remorse > 0) && (actor.spending_money >= 1 || amount(actor, "currency") >= 1) &&
      creditor.health > 0 && !creditor.asleep && !at_odds(creditor, actor) && urgency(creditor) <= 45
    want: debt(actor, creditor) < was(debt(actor, creditor))
    priority: 44

  report_theft:
    for: {thief: humanoid}
    when: saw(actor, "theft", thief) && thief.wanted && !is(actor, "sentry") && any("sentry", it != thief && can_take_report(it, actor))
    want: any("sentry", knows_of(it, "theft", thief))
    priority: 62
    commitment: 20
  report_assault:
    for: {attacker: vulnerable}
    when: >-
      saw(actor, "assault", attacker) && attacker.health > 30 && !is(actor, "sentry") &&
      any("sentry", it != attacker && can_take_report(it, actor))
    want: any("sentry", knows_of(it, "assault", attacker))
    priority: 86
    commitment: 3
    pace: 2
  arrest_thief:
    for: {thief: humanoid}
    when: knows_of(actor, "theft", thief) && thief.wanted && thief.health > 0 && urgency(thief) <= 89
    want: '!thief.wanted'
    priority: 86
    commitment: 3
    pace: 1.5
  subdue:
    for: {attacker: vulnerable}
    agents: all
    when: knows_of(actor, "assault", attacker) && attacker.health > 30 && stands_ground(actor)
    want: '!exists(attacker) || attacker.health < was(attacker.health)'
    priority: 90
    commitment: 1
    pace: 2

  # A thief spares guards and its friends, and keeps its hands to itself for a day after it has been caught.
  steal:
    gives: pilferer
    for: {mark: humanoid}
    when: >-
      amount(actor, "currency") < 2 && actor.remorse == 0 && !is(mark, "pilferer") && mark.spending_money >= 1 && distance(actor, mark) <= 15 &&
      liking(actor, mark) < 15 && !is(mark, "sentry") && !at_odds(mark, actor)
    want: mark.spending_money < was(mark.spending_money)
    priority: 25
  snatch:
    for: {loot: valuable}
    when: is(loot, "portable") && !is(holder(loot), "animate") && (actor.remorse == 0 || !anothers(loot, actor))
    want: holds(actor, loot)
    priority: 32
  give_back:
    for: {loot: valuable, owner: humanoid}
    want: holds(owner, loot)
    priority: 45
  pocket:
    when: any("currency", distance(actor, it) <= 10 && (holder(it) == space(actor) || is(holder(it), "surface")))
    want: amount(actor, "currency") > was(amount(actor, "currency"))
    priority: 31
  ransack:
    for: {cache: searchable}
    when: '!cache.searched'
    want: cache.searched
    priority: 30
