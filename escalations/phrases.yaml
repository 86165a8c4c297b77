handoff:
  es: "Ya avisé a una persona del equipo, que te responderá por aquí. Tu número de seguimiento es #{ref}."
  vos: "Ya avisé a una persona del equipo, que te va a responder por acá. Tu número de seguimiento es #{ref}."
  usted: "Ya avisé a una persona del equipo, que le responderá por aquí. Su número de seguimiento es #{ref}."
  en: "I've asked a member of the team to answer you here. Your tracking number is #{ref}."
  pt: "Já avisei uma pessoa da equipe, que vai responder por aqui. Seu número de protocolo é #{ref}."
handoff_closed:
  es: "Ya avisé a una persona del equipo. Ahora estamos fuera de horario: volvemos el {day} a las {time}. Tu número de seguimiento es #{ref}."
  usted: "Ya avisé a una persona del equipo. Ahora estamos fuera de horario: volvemos el {day} a las {time}. Su número de seguimiento es #{ref}."
  en: "I've asked a member of the team to answer you. We're closed now and open again on {day} at {time}. Your tracking number is #{ref}."
  pt: "Já avisei uma pessoa da equipe. Agora estamos fechados: voltamos {day}, às {time}. Seu número de protocolo é #{ref}."
handoff_pending:
  es: "Lo sumé a tu caso #{ref}, que el equipo ya tiene."
  usted: "Lo sumé a su caso #{ref}, que el equipo ya tiene."
  en: "I've added this to your case #{ref}, which the team already has."
  pt: "Acrescentei isso ao seu caso #{ref}, que já está com a equipe."
answer_coming:
  es: "Recibimos tu mensaje. Te respondemos en cuanto podamos."
  usted: "Recibimos su mensaje. Le respondemos en cuanto podamos."
  en: "We have your message, and will answer as soon as we can."
  pt: "Recebemos sua mensagem. Vamos responder assim que possível."
rating_handoff:
  es: "¿Qué te pareció la atención?"
  usted: "¿Qué le pareció la atención?"
  en: "How was our service?"
  pt: "O que você achou do atendimento?"
rating_order:
  es: "¿Qué te pareció la atención con tu pedido #{ref}?"
  usted: "¿Qué le pareció la atención con su pedido #{ref}?"
  en: "How was our service with your order #{ref}?"
  pt: "O que você achou do atendimento no pedido #{ref}?"
rating_good: {es: "Buena atención", en: "Good service", pt: "Bom atendimento"}
rating_fair: {es: "Atención regular", en: "Fair service", pt: "Atendimento regular"}
rating_bad: {es: "Mala atención", en: "Poor service", pt: "Mau atendimento"}
rating_thanks:
  es: "¡Gracias por tu opinión!"
  usted: "¡Gracias por su opinión!"
  en: "Thank you for telling us!"
  pt: "Obrigado pela sua opinião!"
rating_sorry:
  es: "Lo sentimos. Ya avisé a una persona del equipo, que te escribirá por aquí."
  vos: "Lo sentimos. Ya avisé a una persona del equipo, que te va a escribir por acá."
  usted: "Lo sentimos. Ya avisé a una persona del equipo, que le escribirá por aquí."
  en: "We're sorry. I've asked a member of the team to write to you here."
  pt: "Sentimos muito. Já avisei uma pessoa da equipe, que vai escrever por aqui."
