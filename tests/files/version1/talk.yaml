sceneflow: 1
states:
  greeting: {on: {next: farewell}}
  farewell: {after: {3s: done}}
  done: {final: true}
