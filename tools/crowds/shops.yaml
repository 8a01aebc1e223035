attributes:
  pennies: {min: 0}
classes:
  bun: {is: [edible]}
  shopper: {can: [order], attributes: {pennies: 6}}
  bun_kiosk:
    inventory: {bun: 90}
    services:
      hand_out_bun:
        action: order
        when: actor.pennies >= 2
        slots: 3
        takes: 2s
        do: [actor.pennies -= 2, {supply: bun, to: actor}]
