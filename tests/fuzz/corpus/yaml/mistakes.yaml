states:
  a: {then:b, after: {5: a}, final: 2, on: {x: {to: a, pop: true}}}
  a: [1]
  b: {meta: "open
	c: “x”
