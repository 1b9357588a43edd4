# An early, a middle and a late fight, with the deathrattles, summons and cleave that cost most time.
- id: 3v3
  player: {tier: 2, board: [Kindly Grandmother, Rockpool Hunter, Imprisoner]}
  opponent: {tier: 2, board: [Harvest Golem, Kaboom Bot, Vulgar Homunculus]}
- id: 5v5
  player:
    tier: 4
    board: [Spawn of N'Zoth, Savannah Highmane, Rat Pack 3/3 taunt, Cave Hydra 5/5, Pack Leader]
  opponent:
    tier: 4
    board: [Kaboom Bot 4/2, Replicating Menace, Imp Gang Boss, Security Rover 4/6, Ring Matron]
- id: 7v7
  player:
    tier: 6
    board:
      - Cave Hydra 16/18
      - Goldrinn, the Great Wolf
      - golden Infested Wolf 10/10
      - Savannah Highmane 12/11 taunt
      - Maexxna
      - Mama Bear
      - Baron Rivendare
  opponent:
    tier: 6
    board:
      - Foe Reaper 4000 12/15
      - golden Kaboom Bot 6/6
      - Mechano-Egg 4/9 taunt
      - golden Deflect-o-Bot 10/8
      - Security Rover 6/10
      - Junkbot 3/7
      - Kangor's Apprentice
