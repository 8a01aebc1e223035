# Money, and those who earn, spend and steal it. Everything costs one coin.
kbd: 1

attributes:
  wares_sold: {min: 0}
  wares_taken_in: {min: 0}
  spending_money: {min: 0, max: 12, default: 2}

actions:
  buy: {animation: hand_over, sound: coins}
  sell: {animation: hand_over, sound: coins}
  supply_shop: {animation: hand_over, sound: coins}

kinds:
  cash: {concepts: [currency.n.01, coin.n.01, money.n.01], is: [currency]}
  valuables: {concepts: [treasure.n.01, valuable.n.01, loot.n.01, ingot.n.01, jewelry.n.01, gem.n.02], is: [valuable]}
  vending_machines: {concepts: [vending_machine.n.01, booth.n.04, stall.n.03, marketplace.n.02], is: [point_of_sale]}
  things_like_stalls: {traits: {like: [booth.n.04]}, is: [point_of_sale]}
  food_machines: {concepts: [vending_machine.n.01, dispenser.n.01], traits: {like: [vending_machine.n.01]}, is: [snack_machine]}

predicates:
  for_sale: is(it, "trade_good") || is(it, "edible") && fit_to_serve(it)
  # People keep enough for their meals.
  can_spare: it.spending_money >= 1 && (!is(it, "dweller") || it.spending_money >= 7 && at_leisure(it))

classes:
  valuable: {}
  currency: {}
  loose_coin: {is: [currency, portable]}
  trade_good: {is: [portable]}
  packed_food: {is: [edible, portable]}

  point_of_sale:
    attributes: [wares_sold, wares_taken_in]
    inventory: {trade_good: 5, packed_food: 2, loose_coin: 10}
    services:
      restock_wares:
        when: amount(self, "trade_good") < 5
        every: 1 game h
        do: [{create: trade_good}]
      # Food comes from outside the level only when what is made there has run out.
      import_food:
        when: amount(self, "edible") < 2
        every: 30 game min
        do: [{create: packed_food}]
      bank_takings:
        when: amount(self, "currency") > 20
        every: 10 game min
        do: [{consume: currency, from: self}]
      buy:
        action: buy
        when: actor != self
        demands: [{class: currency}]
        reach: 1.5
        takes: 4s
        do: [{supply: trade_good, to: actor}, self.wares_sold += 1]
      buy_from_purse:
        action: buy
        when: actor != self && is(actor, "purchaser") && actor.spending_money >= 1
        together: 45
        reach: 1.5
        takes: 4s
        do: [actor.spending_money -= 1, {create: loose_coin, to: self}, {supply: trade_good, to: actor}, self.wares_sold += 1]
      buy_food:
        action: buy
        when: actor != self && is(actor, "dweller") && actor.spending_money >= 1 && (!is(self, "animate") || self.health > 0 && !self.asleep)
        cost: 3
        together: 45
        reach: 1.5
        takes: 4s
        do: [actor.spending_money -= 1, {create: loose_coin, to: self}, {supply: edible, to: actor}]
      take_in_goods:
        action: supply_shop
        with: handiwork
        when: for_sale(tool) && !is(self, "animate") && !is(self, "snack_machine")
        reach: 1.5
        takes: 2s
        do:
          - {move: tool, to: self}
          - self.wares_taken_in += 1
          - {if: 'amount(self, "currency") >= 1', do: [{consume: currency, from: self}, actor.spending_money += 1]}
      buy_in:
        action: sell
        with: portable
        when: actor != self && !is(tool, "currency") && !is(actor, "vendor")
        reach: 1.5
        takes: 4s
        do: [{move: tool, to: self}, {supply: currency, to: actor}]
  snack_machine:
    is: [point_of_sale]
    inventory: {packed_food: 8}
    services:
      import_food:
        when: amount(self, "edible") < 8
        every: 20 game min
        do: [{create: packed_food}]
      buy_drink:
        action: drink
        when: is(actor, "dweller") && actor.spending_money >= 1
        cost: 30
        takes: 6s
        do: [actor.spending_money -= 0.5, actor.thirst -= 50]
  vendor:
    is: [humanoid, point_of_sale]
    can: [sell]
  purchaser:
    is: [humanoid]
    can: [buy]

goals:
  buy:
    gives: purchaser
    for: {seller: point_of_sale}
    when: >-
      can_spare(actor) && !(is(actor, "vendor") && is(actor, "dweller")) && seller != actor && (!is(seller, "snack_machine") || is(actor, "patron") || !is(actor, "dweller")) &&
      amount(seller, "trade_good") >= 1 && (!is(seller, "animate") || seller.health > 0 && on_duty(seller) && urgency(seller) <= 45)
    want: seller.wares_sold > was(seller.wares_sold)
    priority: 20
    commitment: 35
  supply_shop:
    for: {shop: point_of_sale}
    when: >-
      amount(actor, "handiwork") >= 1 && any("handiwork", holds(actor, it) && for_sale(it)) &&
      !is(shop, "animate") && !is(shop, "snack_machine") && amount(shop, "handiwork") < 12 && distance(actor, shop) <= 80
    want: shop.wares_taken_in > was(shop.wares_taken_in)
    priority: 24.5
    commitment: 40
  # A vendor goes up to passers-by with full purses.
  sell:
    gives: vendor
    for: {client: humanoid}
    when: >-
      on_duty(actor) && !is(client, "vendor") && !is(client, "player") && !is(client, "monstrous") &&
      client.spending_money >= 2 && can_spare(client) && client.health > 0 && urgency(client) <= 25 && amount(actor, "trade_good") >= 1 && distance(actor, client) <= 10
    want: client.spending_money < was(client.spending_money)
    priority: 30
