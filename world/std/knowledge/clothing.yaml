# What is worn, and cloth.
kbd: 1
kinds:
  covering: {concepts: [covering.n.02], affords: {pick_up: 0.62}}
  clothing:
    concepts: [clothing.n.01, footwear.n.02, mask.n.01, mask.n.04, face_mask.n.01, earmuff.n.01, blindfold.n.01, eyepatch.n.01, bib.n.01, spectacles.n.01, sunglasses.n.01, skate.n.01]
    affords: {wear: 0.96, pick_up: 0.94, operate: 0.02, burn: 0.65}
  armor:
    concepts: [armor.n.01, armor_plate.n.01, helmet.n.02]
    affords: {wear: 0.96, pick_up: 0.9, burn: 0.05}
  jewelry: {concepts: [jewelry.n.01, crown.n.04, circlet.n.02, pendant.n.01, crown_jewels.n.01], affords: {wear: 0.92, pick_up: 0.96}}
  jewel: {concepts: [jewel.n.01, gem.n.02], affords: {wear: 0.25, pick_up: 0.96}}
  trimming: {concepts: [adornment.n.01, band.n.07], affords: {wear: 0.45, pick_up: 0.9}}
  worn_gear: {concepts: [backpack.n.01, life_jacket.n.01, headband.n.01, armband.n.02, wristband.n.01, girdle.n.02, garter.n.01, earphone.n.01], affords: {wear: 0.75}}
  fabric: {concepts: [fabric.n.01, cloth_covering.n.01], affords: {pick_up: 0.85, wear: 0.2, burn: 0.85}}
  cloth: {concepts: [piece_of_cloth.n.01, dressing.n.04], affords: {pick_up: 0.92, wear: 0.12}}
  sail: {concepts: [sail.n.01], affords: {pick_up: 0.25}}
  toiletry: {concepts: [toiletry.n.01, cleansing_agent.n.01], affords: {pick_up: 0.95, open: 0.4}}
  soap: {concepts: [cleansing_agent.n.01], affords: {clean: 0.9, wash: 0.9}}
