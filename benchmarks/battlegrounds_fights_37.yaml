# An early, a middle and a late fight of patch 37.0.0, for battlegrounds_battles.py.
- id: 3v3
  patch: 37.0.0
  player: {tier: 2, board: [Tusked Camper 3/4, Harmless Bonehead 2/2, Risen Rider]}
  opponent: {tier: 2, board: [Flittering Bat 2/5, Cord Puller, Buzzing Vermin 2/2]}
- id: 5v5
  patch: 37.0.0
  player:
    tier: 4
    board: [Bonker 8/14, Roadboar 7/9, Prodigious Tusker 6/10, Geomagus Roogug 9/11, Deadly Spore]
    counters: {blood_gem_attack: 1, blood_gem_health: 1}
  opponent:
    tier: 4
    board:
      - Handless Forsaken 9/4
      - Plaguerunner 11/6
      - Eternal Knight 19/8
      - Mummifier 9/5
      - Annoy-o-Module 12/14
    counters: {undead_attack: 3, eternal_knights_dead: 3}
- id: 7v7
  patch: 37.0.0
  player:
    tier: 6
    board:
      - Wolf Pup 18/20
      - Sewer Lord 20/18
      - Turquoise Skitterer 16/15
      - Cage Gnawer 14/25
      - Leeroy the Reckless
      - Nightmare Par-tea Guest 21/21
      - Bronze Warden 24/20
    counters: {beetle_attack: 8, beetle_health: 6}
  opponent:
    tier: 6
    board:
      - Crackling Cyclone 30/24
      - Wildfire Elemental 41/35
      - Bile Spitter 12/30
      - Costume Enthusiast 20/22
      - Amber Guardian 18/19
      - Roaring Recruiter 20/33
      - Heroic Underdog 12/40
    hand: [Bream Counter 24/24]
