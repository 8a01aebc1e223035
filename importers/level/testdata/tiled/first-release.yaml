kbd: 1
include: [std]
up: y
attributes:
  wobble: {}
instances:
  torch_2_1: {asset: torch, in: hall, at: [0.75, 0, 0.45]}
  hall: {class: space, at: [1.2, 0, 0.9], extent: [2.4, 3, 1.8]}
  cellar: {class: space, at: [3, 0, 0.9], extent: [1.2, 3, 1.8]}
  hatch: {asset: door, joins: [hall, cellar], at: [2.4, 0, 0.9], attributes: {open: true}}
  table: {asset: table, in: hall, at: [0.75, 0, 0.9], rotation: [0, -90, 0]}
  chest: {asset: chest, in: cellar, at: [2.85, 0, 0.45]}
  apple: {asset: apple, in: chest, at: [0.3, 0, 0.3]}
  keg: {asset: barrel, in: cellar, at: [3, 0, 1.35]}
  seat: {asset: stool, in: hall, at: [1.2, 0, 1.05], attributes: {wobble: 0.25, broken: true}}
  seat_2: {asset: stool, in: hall, at: [1.5, 0, 1.05], attributes: {broken: true, wobble: 1}}
  rug: {asset: rug, in: hall, at: [0.75, 0, 1.35]}
  torch: {asset: torch, in: hall, at: [0.45, 0, 0.45]}

#=# What was last imported, by which the next import tells your edits. Leave these lines as they are.
#= inn.tmx 1:2%2C1 torch_2_1 asset=bd7ce5a5 at=b75768dd in=8c9bfe7f
#= inn.tmx 1 hall at=2e4a447e class=b5cb5372 extent=9afd8e98
#= inn.tmx 2 cellar at=8d2670f4 class=b5cb5372 extent=2b653b3c
#= inn.tmx 3 hatch asset=7fb3e5cb at=9fd2f1da attributes.open=a9125f3b joins=66964b0c
#= inn.tmx 4 table asset=eca7352b at=28bfed6d in=8c9bfe7f rotation=0cdb9c6f
#= inn.tmx 5 chest asset=26109a9d at=37e33b87 in=90585ba3
#= inn.tmx 6 apple asset=182c8725 at=47b0c3c5 in=26109a9d
#= inn.tmx 7 barrel asset=11e08c4d at=68aa31bc in=90585ba3
#= inn.tmx 8 seat asset=784cc0ac at=77d19858 attributes.broken=a9125f3b attributes.wobble=4ad4d7b9 in=8c9bfe7f
#= inn.tmx 9 seat_2 asset=784cc0ac at=121c3298 attributes.broken=a9125f3b attributes.wobble=d7b50dca in=8c9bfe7f
#= inn.tmx 10 rug asset=11f3f551 at=e1dc83c1 in=8c9bfe7f
#= inn.tmx 11 torch asset=bd7ce5a5 at=a62a02a4 in=8c9bfe7f
