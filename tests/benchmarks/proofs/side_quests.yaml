# Five side quests at once, each with two scenes and a counter.
sceneflow: 2
vars: {smith: 0, miller: 0, witch: 0, guard: 0, priest: 0}
states:
  town:
    on: {quit: end}
    success: end
    regions:
      smith_quest:
        states:
          smith_idle: {on: {meet_smith: smith_asks}}
          smith_asks: {script: [{run: Say}, {wait_for: nod_smith}], success: smith_waits}
          smith_waits:
            on: {bring_smith: {set: {smith: smith + 1}}}
            when: {smith >= 10: smith_thanks}
          smith_thanks: {script: [{run: Say}, {run: Give}], success: smith_done}
          smith_done: {final: true}
      miller_quest:
        states:
          miller_idle: {on: {meet_miller: miller_asks}}
          miller_asks: {script: [{run: Say}, {wait_for: nod_miller}], success: miller_waits}
          miller_waits:
            on: {bring_miller: {set: {miller: miller + 1}}}
            when: {miller >= 10: miller_thanks}
          miller_thanks: {script: [{run: Say}, {run: Give}], success: miller_done}
          miller_done: {final: true}
      witch_quest:
        states:
          witch_idle: {on: {meet_witch: witch_asks}}
          witch_asks: {script: [{run: Say}, {wait_for: nod_witch}], success: witch_waits}
          witch_waits:
            on: {bring_witch: {set: {witch: witch + 1}}}
            when: {witch >= 10: witch_thanks}
          witch_thanks: {script: [{run: Say}, {run: Give}], success: witch_done}
          witch_done: {final: true}
      guard_quest:
        states:
          guard_idle: {on: {meet_guard: guard_asks}}
          guard_asks: {script: [{run: Say}, {wait_for: nod_guard}], success: guard_waits}
          guard_waits:
            on: {bring_guard: {set: {guard: guard + 1}}}
            when: {guard >= 10: guard_thanks}
          guard_thanks: {script: [{run: Say}, {run: Give}], success: guard_done}
          guard_done: {final: true}
      priest_quest:
        states:
          priest_idle: {on: {meet_priest: priest_asks}}
          priest_asks: {script: [{run: Say}, {wait_for: nod_priest}], success: priest_waits}
          priest_waits:
            on: {bring_priest: {set: {priest: priest + 1}}}
            when: {priest >= 10: priest_thanks}
          priest_thanks: {script: [{run: Say}, {run: Give}], success: priest_done}
          priest_done: {final: true}
  end: {final: true}
