handoff:
  es: "Ya avisé a una persona del equipo, que te responderá por aquí. Tu número de seguimiento es #{ref}."
  en: "I've asked a member of the team to answer you here. Your tracking number is #{ref}."
  pt: "Já avisei uma pessoa da equipe, que vai responder por aqui. Seu número de protocolo é #{ref}."
handoff_closed:
  es: "Ya avisé a una persona del equipo. Ahora estamos fuera de horario: volvemos el {day} a las {time}. Tu número de seguimiento es #{ref}."
  en: "I've asked a member of the team to answer you. We're closed now and open again on {day} at {time}. Your tracking number is #{ref}."
  pt: "Já avisei uma pessoa da equipe. Agora estamos fechados: voltamos {day}, às {time}. Seu número de protocolo é #{ref}."
handoff_pending:
  es: "Lo sumé a tu caso #{ref}, que el equipo ya tiene."
  en: "I've added this to your case #{ref}, which the team already has."
  pt: "Acrescentei isso ao seu caso #{ref}, que já está com a equipe."
