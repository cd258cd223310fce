Tests:
  Nouns:
    city+N+Pl: [cities, ~citys]
    mouse+N+Pl: [mice, ~mouses]
  Verbs:
    retry+V+Past: retried
    wash+V+Sg3: washes
Accept: [foxes, reopening]
Reject: [foxs, reseem]
