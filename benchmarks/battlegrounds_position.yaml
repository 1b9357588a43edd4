# A full late-game board with a full tavern, cards in hand and all ten gold to spend.
turn: 13
hero: Rakanishu
health: 14
gold: 10
tier: 6
tavern: [Ghastcoiler, Mama Bear, Amalgadon, Defender of Argus, Houndmaster, Sneed's Old Shredder]
hand: [Virmen Sensei, Gold Coin, Replicating Menace]
board:
  - Monstrous Macaw 16/14
  - Goldrinn, the Great Wolf 8/8 taunt
  - golden Rat Pack 18/18
  - Cave Hydra 24/26
  - Savannah Highmane 14/13
  - Ghastcoiler 11/11
  - Baron Rivendare
