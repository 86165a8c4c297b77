# By Template.Purpose. A template that staff write for the same purpose must have the same variables.
# A Spanish `body` says "tú", and has its forms for `vos` and `usted` beside it.
# WhatsApp rejects samples that have # or $.
order_news: # the order's number, and the news
  es:
    body: >-
      Hola, te escribimos por tu pedido número {{1}}. Esta es la novedad: {{2}} Si tienes alguna duda, responde a este
      mensaje.
    vos: >-
      Hola, te escribimos por tu pedido número {{1}}. Esta es la novedad: {{2}} Si tenés alguna duda, respondé a este
      mensaje.
    usted: >-
      Hola, le escribimos por su pedido número {{1}}. Esta es la novedad: {{2}} Si tiene alguna duda, responda a este
      mensaje.
    samples: ["5012", "El pedido va en camino."]
  en:
    body: >-
      Hello, this is about your order number {{1}}. Here is the news: {{2}} If you have any question, reply to this
      message.
    samples: ["5012", "Your order is on its way."]

payment_reminder: # the order's number, and what is left to pay
  es:
    body: >-
      Hola, te recordamos que tu pedido número {{1}} tiene pendiente un pago de {{2}}. Responde a este mensaje para
      pagarlo, o avísanos si ya lo hiciste.
    vos: >-
      Hola, te recordamos que tu pedido número {{1}} tiene pendiente un pago de {{2}}. Respondé a este mensaje para
      pagarlo, o avisanos si ya lo hiciste.
    usted: >-
      Hola, le recordamos que su pedido número {{1}} tiene pendiente un pago de {{2}}. Responda a este mensaje para
      pagarlo, o avísenos si ya lo hizo.
    samples: ["5012", "33.600,00 ARS"]
  en:
    body: >-
      Hello, this is a reminder that your order number {{1}} still has {{2}} to pay. Reply to this message to pay it, or
      tell us if you already have.
    samples: ["5012", "42.50 USD"]

charge_news: # the charge's reference, and the news
  es:
    body: >-
      Hola, te escribimos por el cargo con referencia {{1}}. Esta es la novedad: {{2}} Si tienes alguna duda, responde a
      este mensaje.
    vos: >-
      Hola, te escribimos por el cargo con referencia {{1}}. Esta es la novedad: {{2}} Si tenés alguna duda, respondé a
      este mensaje.
    usted: >-
      Hola, le escribimos por el cargo con referencia {{1}}. Esta es la novedad: {{2}} Si tiene alguna duda, responda a
      este mensaje.
    samples: ["F-2291", "Recibimos el pago."]
  en:
    body: >-
      Hello, this is about the charge with reference {{1}}. Here is the news: {{2}} If you have any question, reply to
      this message.
    samples: ["INV-2291", "We received your payment."]

charge_reminder: # the charge's reference, and what is left to pay
  es:
    body: >-
      Hola, te recordamos que el cargo con referencia {{1}} tiene pendiente un pago de {{2}}. Responde a este mensaje
      para pagarlo, o avísanos si ya lo hiciste.
    vos: >-
      Hola, te recordamos que el cargo con referencia {{1}} tiene pendiente un pago de {{2}}. Respondé a este mensaje
      para pagarlo, o avisanos si ya lo hiciste.
    usted: >-
      Hola, le recordamos que el cargo con referencia {{1}} tiene pendiente un pago de {{2}}. Responda a este mensaje
      para pagarlo, o avísenos si ya lo hizo.
    samples: ["F-2291", "33.600,00 ARS"]
  en:
    body: >-
      Hello, this is a reminder that the charge with reference {{1}} still has {{2}} to pay. Reply to this message to
      pay it, or tell us if you already have.
    samples: ["INV-2291", "294.00 USD"]

balance_reminder: # all that they owe
  es:
    body: >-
      Hola, te recordamos que tu cuenta tiene un saldo pendiente de {{1}}. Responde a este mensaje si tienes alguna
      duda, o avísanos si ya lo pagaste.
    vos: >-
      Hola, te recordamos que tu cuenta tiene un saldo pendiente de {{1}}. Respondé a este mensaje si tenés alguna duda,
      o avisanos si ya lo pagaste.
    usted: >-
      Hola, le recordamos que su cuenta tiene un saldo pendiente de {{1}}. Responda a este mensaje si tiene alguna duda,
      o avísenos si ya lo pagó.
    samples: ["184.300,00 ARS"]
  en:
    body: >-
      Hello, this is a reminder that your account still has {{1}} to pay. Reply to this message if you have any
      question, or tell us if you have already paid.
    samples: ["120.00 USD"]

answer_waiting: # which question: its ticket's number, or else its day
  es:
    body: >-
      Hola, ya tenemos la respuesta a tu consulta {{1}}, que nos hiciste por este chat. Responde a este mensaje y te la
      enviamos.
    vos: >-
      Hola, ya tenemos la respuesta a tu consulta {{1}}, que nos hiciste por este chat. Respondé a este mensaje y te la
      enviamos.
    usted: >-
      Hola, ya tenemos la respuesta a su consulta {{1}}, que nos hizo por este chat. Responda a este mensaje y se la
      enviamos.
    samples: ["número 1015"]
  en:
    body: >-
      Hello, we have the answer to your question {{1}}, which you asked in this chat. Reply to this message and we will
      send it to you.
    samples: ["number 1015"]

ticket_news: # the ticket's number, and the news
  es:
    body: >-
      Hola, te escribimos por tu consulta número {{1}}. Esta es la novedad: {{2}} Si necesitas algo más sobre esto,
      responde a este mensaje.
    vos: >-
      Hola, te escribimos por tu consulta número {{1}}. Esta es la novedad: {{2}} Si necesitás algo más sobre esto,
      respondé a este mensaje.
    usted: >-
      Hola, le escribimos por su consulta número {{1}}. Esta es la novedad: {{2}} Si necesita algo más sobre esto,
      responda a este mensaje.
    samples: ["1015", "Ya se puede volver a entrar en la cuenta."]
  en:
    body: >-
      Hello, this is about your request number {{1}}. Here is the news: {{2}} If you need anything more on it, reply to
      this message.
    samples: ["1015", "You can sign in to your account again."]
