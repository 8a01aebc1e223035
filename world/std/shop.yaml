# Money, and those who earn, spend and steal it. Everything costs one coin.
kbd: 1

attributes:
  spending_money: {min: 0, max: 3, default: 2}

actions:
  buy: {animation: hand_over, sound: coins}
  sell: {animation: hand_over, sound: coins}

kinds:
  cash: {concepts: [currency.n.01, coin.n.01, money.n.01], is: [currency]}
  valuables: {concepts: [treasure.n.01, valuable.n.01, loot.n.01, ingot.n.01, jewelry.n.01, gem.n.02], is: [valuable]}
  vending_machines: {concepts: [vending_machine.n.01, booth.n.04, stall.n.03, marketplace.n.02], is: [point_of_sale]}

classes:
  valuable: {}
  currency: {}
  loose_coin: {is: [currency, portable]}
  trade_good: {is: [portable]}

  point_of_sale:
    inventory: {trade_good: 5, loose_coin: 10}
    services:
      restock_wares:
        when: amount(self, "trade_good") < 5
        every: 1min
        do: [{create: trade_good}]
      buy:
        action: buy
        when: actor != self
        demands: [{class: currency}]
        reach: 1.5
        takes: 4s
        do: [{supply: trade_good, to: actor}]
      buy_from_purse:
        action: buy
        when: actor != self && is(actor, "purchaser") && actor.spending_money >= 1
        reach: 1.5
        takes: 4s
        do: [actor.spending_money -= 1, {create: loose_coin, to: self}, {supply: trade_good, to: actor}]
      buy_in:
        action: sell
        with: portable
        when: actor != self && !is(tool, "currency") && !is(actor, "vendor")
        reach: 1.5
        takes: 4s
        do: [{move: tool, to: self}, {supply: currency, to: actor}]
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
    when: seller != actor && actor.spending_money >= 1 && amount(seller, "trade_good") >= 1
    want: actor.spending_money < was(actor.spending_money)
    priority: 20
  # A vendor goes up to passers-by with full purses.
  sell:
    gives: vendor
    for: {client: humanoid}
    when: >-
      !is(client, "vendor") && !is(client, "player") && !is(client, "monstrous") &&
      client.spending_money >= 2 && amount(actor, "trade_good") >= 1 && distance(actor, client) <= 10
    want: client.spending_money < was(client.spending_money)
    priority: 30
