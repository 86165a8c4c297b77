good_morning:
  es: "¡Buenos días!"
  vos: "¡Buen día!"
  en: "Good morning!"
  pt: "Bom dia!"
good_afternoon: {es: "¡Buenas tardes!", en: "Good afternoon!", pt: "Boa tarde!"}
good_evening: {es: "¡Buenas noches!", en: "Good evening!", pt: "Boa noite!"}
main_menu:
  es: "{greeting} Soy el asistente de {business}. Elige una opción o escríbeme tu consulta."
  vos: "{greeting} Soy el asistente de {business}. Elegí una opción o escribime tu consulta."
  usted: "{greeting} Soy el asistente de {business}. Elija una opción o escríbame su consulta."
  en: "{greeting} I'm the assistant at {business}. Pick an option, or just type your question."
  pt: "{greeting} Sou o assistente de {business}. Escolha uma opção ou escreva sua dúvida."
our_business: {es: "este negocio", en: "this business", pt: "nossa loja"}
menu_products: {es: "Ver precios", en: "See prices", pt: "Ver preços"}
menu_orders: {es: "Mis pedidos", en: "My orders", pt: "Meus pedidos"}
menu_tickets: {es: "Mis consultas", en: "My requests", pt: "Minhas solicitações"}
menu_person: {es: "Hablar con alguien", en: "Talk to a person", pt: "Falar com alguém"}
list_button: {es: "Ver opciones", en: "See options", pt: "Ver opções"}
list_item: {es: "Opción {number}", en: "Option {number}", pt: "Opção {number}"}
pick_one:
  es: "Elige una opción:"
  vos: "Elegí una opción:"
  usted: "Elija una opción:"
  en: "Pick an option:"
  pt: "Escolha uma opção:"
answer_with_number:
  es: "Responde con el número de la opción."
  vos: "Respondé con el número de la opción."
  usted: "Responda con el número de la opción."
  en: "Reply with the option's number."
  pt: "Responda com o número da opção."
stale_option:
  es: "Esa opción es de un mensaje anterior y ya no está vigente. Cuéntame qué necesitas y lo vemos de nuevo."
  vos: "Esa opción es de un mensaje anterior y ya no está vigente. Contame qué necesitás y lo vemos de nuevo."
  usted: "Esa opción es de un mensaje anterior y ya no está vigente. Cuénteme qué necesita y lo vemos de nuevo."
  en: "That option is from an earlier message and no longer applies. Tell me what you need and we'll start again."
  pt: "Essa opção é de uma mensagem anterior e não vale mais. Diga o que precisa e começamos de novo."
thanks:
  es: "¡De nada! Aquí estamos para lo que necesites."
  vos: "¡De nada! Acá estamos para lo que necesites."
  usted: "¡Con gusto! Aquí estamos para lo que necesite."
  en: "You're welcome! We're here whenever you need us."
  pt: "De nada! Estamos aqui para o que precisar."
acknowledged:
  es: "👍 Aquí estamos para lo que necesites."
  vos: "👍 Acá estamos para lo que necesites."
  usted: "👍 Aquí estamos para lo que necesite."
  en: "👍 We're here whenever you need us."
  pt: "👍 Estamos aqui para o que precisar."
opted_out:
  es: "Listo, no te enviaremos más mensajes salvo que nos escribas. Para volver a recibirlos, envía ALTA."
  vos: "Listo, no te vamos a mandar más mensajes salvo que nos escribas. Para volver a recibirlos, mandá ALTA."
  usted: "Listo, no le enviaremos más mensajes salvo que nos escriba. Para volver a recibirlos, envíe ALTA."
  en: "Done. We won't message you again unless you write to us. To hear from us again, send START."
  pt: "Pronto, não enviaremos mais mensagens, a não ser que você nos escreva. Para voltar a recebê-las, envie START."
opted_in:
  es: "Listo, volverás a recibir nuestros mensajes. Para dejar de recibirlos, envía BAJA."
  vos: "Listo, vas a volver a recibir nuestros mensajes. Para dejar de recibirlos, mandá BAJA."
  usted: "Listo, volverá a recibir nuestros mensajes. Para dejar de recibirlos, envíe BAJA."
  en: "Done. You'll get our messages again. To stop them, send STOP."
  pt: "Pronto, você voltará a receber nossas mensagens. Para deixar de recebê-las, envie STOP."
unreadable_audio:
  es: "No puedo escuchar ese audio. ¿Me lo escribes, por favor?"
  vos: "No puedo escuchar ese audio. ¿Me lo escribís, por favor?"
  usted: "No puedo escuchar ese audio. ¿Me lo puede escribir, por favor?"
  en: "I can't listen to that voice note. Could you type it, please?"
  pt: "Não consigo ouvir esse áudio. Pode escrever, por favor?"
unreadable:
  es: "No pude abrir lo que enviaste. ¿Me cuentas por escrito qué necesitas?"
  vos: "No pude abrir lo que mandaste. ¿Me contás por escrito qué necesitás?"
  usted: "No pude abrir lo que envió. ¿Me cuenta por escrito qué necesita?"
  en: "I couldn't open what you sent. Could you type what you need?"
  pt: "Não consegui abrir o que você enviou. Pode escrever o que precisa?"
apology:
  es: "Disculpa, no pude resolver esto por mi cuenta."
  vos: "Disculpá, no pude resolver esto por mi cuenta."
  usted: "Disculpe, no pude resolver esto por mi cuenta."
  en: "Sorry, I couldn't sort this out myself."
  pt: "Desculpe, não consegui resolver isso sozinho."
without_model:
  es: "_Respuesta automática, sin IA._"
  en: "_Automatic reply, without AI._"
  pt: "_Resposta automática, sem IA._"
passage_found:
  es: "Esto es lo que encontré en «{title}»:"
  en: "This is what I found in “{title}”:"
  pt: "Isto é o que encontrei em “{title}”:"
nothing_found:
  es: "No encontré información sobre eso. Prueba con otras palabras o elige una opción."
  vos: "No encontré información sobre eso. Probá con otras palabras o elegí una opción."
  usted: "No encontré información sobre eso. Pruebe con otras palabras o elija una opción."
  en: "I found nothing about that. Try other words, or pick an option."
  pt: "Não encontrei nada sobre isso. Tente com outras palavras ou escolha uma opção."
person_if_needed:
  es: "Si no es lo que buscabas, puedo llamar a alguien."
  usted: "Si no es lo que buscaba, puedo llamar a alguien."
  en: "If that isn't it, I can call someone."
  pt: "Se não era isso, posso chamar alguém."
tickets_open:
  es: "Estas son tus consultas abiertas:"
  usted: "Estas son sus consultas abiertas:"
  en: "These are your open requests:"
  pt: "Estas são as suas solicitações em aberto:"
tickets_none:
  es: "No tienes consultas abiertas."
  vos: "No tenés consultas abiertas."
  usted: "No tiene consultas abiertas."
  en: "You have no open requests."
  pt: "Você não tem solicitações em aberto."
ticket_handoff: {es: "Derivación", en: "Handoff", pt: "Atendimento"}
ticket_open: {es: "En espera", en: "Open", pt: "Em aberto"}
ticket_in_progress: {es: "En curso", en: "In progress", pt: "Em andamento"}
ticket_closed: {es: "Cerrada", en: "Closed", pt: "Encerrada"}
tickets_closed_lately: {es: "Cerradas hace poco:", en: "Closed lately:", pt: "Encerradas recentemente:"}
ticket_news:
  es: "Hay novedades de tu consulta {ticket}:"
  usted: "Hay novedades de su consulta {ticket}:"
  en: "There is news of your request {ticket}:"
  pt: "Há novidades sobre a sua solicitação {ticket}:"
ticket_was_closed:
  es: "Cerramos tu consulta {ticket}."
  usted: "Cerramos su consulta {ticket}."
  en: "We have closed your request {ticket}."
  pt: "Encerramos a sua solicitação {ticket}."
ticket_was_closed_brief: {es: "La consulta quedó cerrada.", en: "It is now closed.", pt: "A solicitação foi encerrada."}
ticket_long_news:
  es: "Te dejamos una respuesta, que te llega cuando nos escribas."
  usted: "Le dejamos una respuesta, que le llega cuando nos escriba."
  en: "We have an answer for you, which comes as soon as you write."
  pt: "Temos uma resposta, que chega assim que você escrever."
ticket_how_to_reopen:
  es: "Si no quedó resuelta, responde a este mensaje."
  vos: "Si no quedó resuelta, respondé a este mensaje."
  usted: "Si no quedó resuelta, responda a este mensaje."
  en: "If it is not solved, reply to this message."
  pt: "Se não foi resolvida, responda a esta mensagem."
ticket_not_solved: {es: "No se resolvió", en: "Not solved", pt: "Não resolveu"}
ticket_reopened:
  es: "Volví a abrir tu consulta #{ref} y avisé al equipo."
  usted: "Volví a abrir su consulta #{ref} y avisé al equipo."
  en: "I have opened request #{ref} again, and told the team."
  pt: "Reabri a sua solicitação #{ref} e avisei a equipe."
ticket_added_to:
  es: "Lo anoté en tu consulta #{ref}."
  usted: "Lo anoté en su consulta #{ref}."
  en: "I have added that to request #{ref}."
  pt: "Anotei isso na sua solicitação #{ref}."
hours: {es: "Nuestro horario:", en: "Our opening hours:", pt: "Nosso horário:"}
hours_closed: {es: "cerrado", en: "closed", pt: "fechado"}
hours_next:
  es: "Ahora está cerrado. Abrimos el {day} a las {time}."
  en: "We're closed now, and open on {day} at {time}."
  pt: "Agora estamos fechados. Abrimos {day}, às {time}."

# Writing first
offers_question:
  es: "¿Quieres que {business} te envíe ofertas y novedades por WhatsApp? Para dejar de recibirlas, envía BAJA."
  vos: "¿Querés que {business} te mande ofertas y novedades por WhatsApp? Para dejar de recibirlas, mandá BAJA."
  usted: "¿Quiere que {business} le envíe ofertas y novedades por WhatsApp? Para dejar de recibirlas, envíe BAJA."
  en: "Do you want {business} to send you offers and news on WhatsApp? To stop them, send STOP."
  pt: "Você quer que {business} envie ofertas e novidades pelo WhatsApp? Para deixar de receber, envie STOP."
offers_yes: {es: "Sí, quiero ofertas", en: "Yes, send offers", pt: "Sim, quero ofertas"}
offers_no: {es: "No quiero ofertas", en: "No offers", pt: "Não quero ofertas"}
offers_stop_button: {es: "Detener promociones", en: "Stop promotions", pt: "Parar promoções"}
case_by_number: {es: "número {ref}", en: "number {ref}", pt: "número {ref}"}
case_by_day: {es: "del {day}", en: "of {day}", pt: "de {day}"}
offers_on:
  es: "Listo, te enviaremos nuestras ofertas."
  vos: "Listo, te vamos a mandar nuestras ofertas."
  usted: "Listo, le enviaremos nuestras ofertas."
  en: "Done. We will send you our offers."
  pt: "Pronto, vamos enviar nossas ofertas."
offers_off:
  es: "Entendido, no te enviaremos ofertas."
  vos: "Entendido, no te vamos a mandar ofertas."
  usted: "Entendido, no le enviaremos ofertas."
  en: "Understood. We will send you no offers."
  pt: "Entendido, não vamos enviar ofertas."
