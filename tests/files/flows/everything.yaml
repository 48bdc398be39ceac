sceneflow: 1
name: every key
meta: {author: me, tags: [a, b]}
initial: world
with: Music
enter: flash
on: {quit: over}
states:
  over: {run: Initialize, final: true}
  world:
    on:
      reset: {to: jumping, reenter: true}
      leap: jumping
      both: {to: [jumping, drawn]}
      menu: {push: menu}
      sleep: asleep
    regions:
      legs:
        on: {land: standing}
        states:
          standing:
            was: [idle, still]
            enter: [flash, show_hud]
            exit: flash
            suspend: flash
            resume: show_hud
            defer: [save, load]
            on:
              - {hit: {if: is_dead, to: jumping}, hit.hard: {}}
              - {hit: {do: flash, consume: true}}
          jumping:
            run: Play
            args: {lives: 2, title: "a: b", none: ~}
            success: {if: [in drawn, not in holstered], to: standing}
            fault: {back: true}
            then: {to: standing, via: {run: FadeOut, args: {length: 1s}}}
            after: {1.5s: {if: not is_dead, to: standing}, 2min: standing}
      gun:
        states:
          holstered:
            when: {sees_exit: {if: true, to: drawn}}
            on:
              bored: {best: {drawn: pride, holstered: despair}}
              dice: {random: {drawn: 3, holstered: 0.5}}
          drawn: {on: {hit: holstered}}
      last: {history: deep}
  menu: {on: {close: {pop: true}, options: {replace: options}}}
  options:
    initial: sound
    on: {close: {pop: true}}
    states:
      before: {history: shallow, initial: video}
      video: {on: {tab: sound}}
      sound: {on: {tab: before}}
  asleep: {on: {wake: last}}
