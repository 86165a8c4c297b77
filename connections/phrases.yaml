action_question:
  es: "¿Confirmas esto?\n{details}"
  vos: "¿Confirmás esto?\n{details}"
  usted: "¿Confirma esto?\n{details}"
  en: "Do you confirm this?\n{details}"
  pt: "Você confirma isto?\n{details}"
action_yes: {es: "Sí, confirmo", en: "Yes, go ahead", pt: "Sim, confirmo"}
action_no: {es: "No, gracias", en: "No, thanks", pt: "Não, obrigado"}
action_true: {es: "sí", en: "yes", pt: "sim"}
action_false: {es: "no", en: "no", pt: "não"}
action_done:
  es: "Listo, ya quedó registrado."
  en: "Done, it has gone through."
  pt: "Pronto, já ficou registrado."
action_declined:
  es: "De acuerdo, no hice ningún cambio."
  en: "All right, I haven't changed anything."
  pt: "Tudo bem, não fiz nenhuma alteração."
action_lapsed:
  es: "Esa pregunta ya no está vigente, así que no hice ningún cambio. Cuéntame qué necesitas y lo vemos de nuevo."
  vos: "Esa pregunta ya no está vigente, así que no hice ningún cambio. Contame qué necesitás y lo vemos de nuevo."
  usted: "Esa pregunta ya no está vigente, así que no hice ningún cambio. Cuénteme qué necesita y lo vemos de nuevo."
  en: "That question no longer applies, so I haven't changed anything. Tell me what you need and we'll start again."
  pt: "Essa pergunta não vale mais, então não fiz nenhuma alteração. Diga o que precisa e começamos de novo."
action_refused:
  es: "No se pudo hacer. Cuéntame si quieres probar otra opción."
  vos: "No se pudo hacer. Contame si querés probar otra opción."
  usted: "No se pudo hacer. Cuénteme si quiere probar otra opción."
  en: "It couldn't be done. Tell me if you'd like to try something else."
  pt: "Não foi possível. Diga se quer tentar outra opção."
action_failed:
  es: "No pude hacerlo: nuestro sistema no está disponible."
  en: "I couldn't do it: our system isn't available."
  pt: "Não consegui fazer isso: nosso sistema não está disponível."
action_unknown:
  es: "Nuestro sistema no me confirmó si quedó hecho. No voy a repetirlo, para que no se duplique."
  en: "Our system didn't tell me whether it went through. I won't repeat it, so that it isn't done twice."
  pt: "Nosso sistema não confirmou se foi feito. Não vou repetir, para não duplicar."
action_simulated:
  es: "Esto es una prueba, así que no se envió nada."
  en: "This is a test, so nothing was sent."
  pt: "Isto é um teste, então nada foi enviado."
