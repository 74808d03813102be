metadata: {name: bad}
