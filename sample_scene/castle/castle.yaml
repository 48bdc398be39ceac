# The whole map. A room is a state, and an exit is an event that leads to another room.
# Edit this file while the game runs: the next thing that you type sees the change.
# `sceneflow explore castle.yaml --prove` shows that it can always be ended.
sceneflow: 2
name: castle
vars:
  cook: feverish   # then hopeful, and then cured or lost
  herbs: 0
  needed: 3
  fever: 9min
  has_sage: false
  has_rue: false
  has_thyme: false
  keys: 0
  has_honey: false
states:
  cell:
    meta: {title: Your Cell}
    run: Room
    args: {text: The guards left in a hurry. One of them forgot to turn the key.}
    on: {up: guardroom}
  guardroom:
    meta: {title: Guardroom}
    run: Room
    args: {text: A game of dice lies unfinished. Whoever sat by the fire was cheating.}
    on: {down: cell, north: hall, east: kitchen}
  kitchen:
    meta: {title: Kitchen}
    run: Room
    args: {text: "The soup is still warm. A cat looks at you, then at the soup."}
    on:
      west: guardroom
      north: garden
      east: {if: cook == 'feverish', to: plea}
  hall:
    meta: {title: Great Hall}
    run: Room
    args: {text: Forty chairs are pushed back from the table. Coins trail off to the west.}
    on: {south: guardroom, west: treasury, east: garden, up: library}
  library:
    meta: {title: Library}
    run: Room
    args:
      text: >-
        A builder's plan lies open. Under the treasury someone has written, "If you fall, go
        with the water, and do not dawdle." A stair is pencilled in beneath the chapel.
    on: {down: hall, up: tower}
  tower:
    meta: {title: Bell Tower}
    run: Room
    args: {text: "From here you see the drawbridge, which is up, and a boat below the chapel."}
    on: {down: library}
  garden:
    meta: {title: Herb Garden}
    run: Room
    args: {text: Mint has conquered every bed. The chapel door swings in the wind.}
    on: {south: kitchen, west: hall, north: chapel}
  chapel:
    meta: {title: Chapel}
    run: Room
    args: {text: The candles all lean one way. The draught comes from behind the altar.}
    on: {south: garden, down: landing}
  landing:
    meta: {title: Boat Landing}
    run: Room
    args: {text: A small boat knocks against the steps. It even has both oars.}
    on: {up: chapel, row: river}
  treasury:
    meta: {title: Treasury}
    run: Room
    args: {text: "Gold is heaped in the far vault, beyond a floor that has a hinge along one side."}
    on: {east: hall, north: vault}

  # The quest, stage 1: a scene, and a choice.
  plea:
    meta: {title: Cook's Chamber}
    with: {run: Room, args: {text: "The cook was too ill to flee, and nobody came back for her."}}
    script:
      - {run: Say, args: {text: She opens one eye.}}
      - wait: 2s
      - {run: Say, args: {text: '"$needed herbs from the yard, brewed in my stillroom. I have $fever."'}}
      - any:
          - {wait_for: promise, set: {cook: "'hopeful'", keys: 1}}
          - wait_for: leave
      - {if: keys > 0, run: Say, args: {text: She presses a key into your hand.}}
    success: [{if: cook == 'hopeful', to: gather}, kitchen]

  # Stage 2: a counter and a time limit. It leaves one minute to spare.
  gather:
    with: {run: Status, args: {label: Herbs, count: herbs, of: needed, clock: gather}}
    after: {$fever: too_late}
    states:
      yard:
        meta: {title: Kitchen Yard}
        run: Room
        args: {text: Sage grows by the stillroom steps. The hens have had everything else.}
        on:
          pick sage: {if: not has_sage, set: {has_sage: true, herbs: herbs + 1}}
          north: wall
          east: well
          down: {if: herbs >= needed, to: stillroom}
      wall:
        meta: {title: South Wall}
        run: Room
        args: {text: Thyme hangs from the warm stones. A path follows them to the well.}
        on:
          pick thyme: {if: not has_thyme, set: {has_thyme: true, herbs: herbs + 1}}
          south: yard
          east: well
      well:
        meta: {title: Old Well}
        run: Room
        args: {text: Rue has taken the shady side.}
        on:
          pick rue: {if: not has_rue, set: {has_rue: true, herbs: herbs + 1}}
          west: yard
          north: wall
  too_late:
    meta: {title: Cook's Chamber}
    with: {run: Room, args: {text: "The cat wails, and you run in. She no longer knows you."}}
    enter: {set: {cook: "'lost'"}}
    on: {west: kitchen}

  # Stage 3: one key, and two locks.
  stillroom:
    meta: {title: Stillroom}
    run: Room
    args: {text: The hatch falls shut while the herbs steep. There is a locked cupboard and a locked door.}
    on:
      unlock cupboard:
        if: keys > 0 and not has_honey
        set: {has_honey: true}
      unlock door: {if: keys > 0, set: {keys: keys - 1, cook: "'cured'"}, to: cure}
  cure:
    meta: {title: Cook's Chamber}
    with: {run: Room, args: {text: The door opens beside her bed. She drinks.}}
    script:
      - {if: has_honey, run: Say, args: {text: '"With honey, too. You may come again."'}}
      - {if: not has_honey, run: Say, args: {text: '"Bitter," she says, and sits up.'}}
      - wait: 3s
      - {run: Say, args: {text: '"Now help me with the drawbridge."'}}
      - wait_for: follow
    success: drawbridge

  # The trap. Each move takes a minute, and the water rises in all three rooms together.
  flood:
    after: {5min: drowned}
    states:
      vault:
        meta: {title: Gold Vault}
        run: Room
        args:
          text: >-
            The gold is painted on the wall, and the floor has tipped you into a pit. Water pours
            in from the west and runs off to the east. It is rising.
        on: {west: spring, east: culvert}
      spring:
        meta: {title: Spring Chamber}
        run: Room
        args: {text: "The water comes through a grating, and you will not. It is up to your ribs."}
        on: {east: vault}
      culvert:
        meta: {title: Culvert}
        run: Room
        args: {text: There is a hand's breadth of air under the roof. Daylight glimmers ahead.}
        on: {west: vault, east: landing}

  drowned:
    meta: {title: Under Water}
    run: Room
    args: {text: The water meets the roof., ending: The castle keeps you.}
    final: true
  drawbridge:
    meta: {title: Drawbridge}
    run: Room
    args: {text: She knows which lever. The cat crosses first., ending: You are both free.}
    final: true
  river:
    meta: {title: Open River}
    run: Room
    args: {text: The current takes the boat round the first bend., ending: You are free.}
    final: true
