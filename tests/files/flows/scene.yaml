sceneflow: 1
name: arena
on: {quit: over}
states:
  initialize: {run: Initialize, success: level, fault: over}
  level:
    with: {run: Music, args: {track: theme.ogg}}
    then: over
    states:
      play:
        run: Play
        args: {lives: 3}
        meta: {title: Arena}
        enter: show_hud
        defer: save
        success: {to: won, via: FadeOut}
        after: {60s: lost}
        when: {sees_exit: won}
        on:
          pause: {push: paused}
          hit: [{if: is_dead, to: lost}, {do: flash}]
      paused:
        on: {pause: {pop: true}}
      won: {final: true}
      lost: {final: true, was: dead}
  over: {final: true}
