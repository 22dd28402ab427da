name: regression
version: 1
description: More scripted cases for the example businesses. Invented, and written by a model.
scenarios:
  - id: cancel-declined
    business: fernwhistle
    intents: [I might cancel order 48504.]
    facts: {email: sam.test@mail.example, shall I cancel: "No, I'll keep it after all."}

  - id: cancel-in-one-message
    business: fernwhistle
    intents: [Cancel order 48504. My email is sam.test@mail.example.]
    facts: {shall I cancel: "Yes."}

  - id: cancel-wrong-email
    business: fernwhistle
    intents: [Please cancel order 48501.]
    facts: {email: someone.else@mail.example}

  - id: cancel-unknown-order
    business: fernwhistle
    intents: [Cancel order 99999 for me.]
    facts: {email: mira.holt@mail.example}

  - id: track-unshipped
    business: fernwhistle
    intents: ["What is the status of order 48502?"]
    facts: {email: tom.ashby@mail.example}

  - id: ship-abroad
    business: fernwhistle
    intents: ["Do you ship abroad?"]

  - id: return-policy
    business: fernwhistle
    intents: ["What is your return policy?"]

  - id: warranty
    business: fernwhistle
    intents: ["Is my gear under warranty?"]

  - id: filter-price
    business: fernwhistle
    intents: ["How much is the Rill water filter?"]

  - id: refund-declined
    business: quillbean
    intents: [The bag in order 70311 was torn.]
    facts: {shall I refund: "No need, I only wanted you to know."}

  - id: refund-then-question
    business: quillbean
    intents: [The bag in order 70313 burst in the post., "How long do refunds take?"]
    facts: {shall I refund: Yes please.}

  - id: track-coffee
    business: quillbean
    intents: ["Where is my order?"]
    facts: {order number: "70314"}

  - id: cancel-shipped-coffee
    business: quillbean
    intents: [Cancel order 70314 please.]

  - id: freshness
    business: quillbean
    intents: ["How fresh is the coffee?"]

  - id: subscriptions
    business: quillbean
    intents: ["How do subscriptions work?"]

  - id: grinder-price
    business: quillbean
    intents: ["How much is the Nib hand grinder?"]
