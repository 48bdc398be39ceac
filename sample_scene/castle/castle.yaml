# The whole map. A room is a state, and an exit is an event that leads to another room.
# Edit this file while the game runs: the next thing that you type sees the change.
sceneflow: 1
name: castle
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
    on: {west: guardroom, north: garden}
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
  river:
    meta: {title: Open River}
    run: Room
    args: {text: The current takes the boat round the first bend., ending: You are free.}
    final: true
