attributes:
  ordered: {default: true}
classes:
  parcel: {}
  porter: {can: [load_up, deliver], goals: [fill_order]}
  parcel_pallet:
    inventory: {parcel: 100}
    services:
      load_up: {action: load_up, takes: 2s, do: [{supply: parcel, to: actor}]}
  drop_point:
    attributes: [ordered]
    services:
      deliver: {action: deliver, when: self.ordered, takes: 3s, demands: [{class: parcel, fate: consume}], do: [self.ordered = false]}
      order_again: {when: '!self.ordered', every: 30s, chance: 0.5, do: [self.ordered = true]}
goals:
  fill_order:
    for: {customer: drop_point}
    when: customer.ordered
    want: '!customer.ordered'
    priority: 45
