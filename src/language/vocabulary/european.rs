//! Spanish, Portuguese, French, German, Italian and Russian terms, written without accents.
//!
//! These are read together with the English table, so a word that is also English is left out.

use super::Table;
use crate::language::sense::Sense::*;

#[rustfmt::skip]
pub const PROMPTS: Table = &[
    (&[Build], "anade, anadir, agrega, agregar, cambia, cambiar, crea, crear, implementa, implementar, haz, adiciona,
        adicione, adicionar, muda, mude, altera, altere, cria, crie, ajoute, ajouter, ajoutez, modifie, cree,
        implemente, fuge, andere, erstelle, implementiere, aggiungi, добавь*, измени*, сделай*, реализуй*, напиши*,
        поменяй*, замени*"),
    (&[Fix], "arregla*, corrige*, corrigelo, corrija, corrigir, conserta*, repare*, behebe, beheben, korrigiere,
        correggi, исправь*, почини*"),
    (&[Restructure], "refactoriza*, refatora*, refactorise, reescribe, перепиши*, отрефактори*"),
    (&[Explain], "explica*, explique*, expliquer, dime, resumeme, muestrame, me explica, me diga, dis moi, decris,
        erklar*, beschreibe, zeig mir, zeige mir, spiega*, объясни*, расскажи*, покажи*, подскажи*, опиши*"),
    (&[Review], "revisa, analiza, analisa, relis, проверь*, посмотри*"),
    (&[Interrogative], "¿, que, como, donde, cual, cuales, cuanto*, quien, por que, porque, para que, o que, onde, qual,
        quais, quem, pourquoi, quel, quelle, quels, quoi, qu est, qu est ce, est ce, combien, comment fonctionne,
        comment marche, comment est, a quoi, ou est, ou sont, wie, warum, wieso, wo, welche*, wer, wann, wofur, gibt es,
        perche, dove, cosa, что, как, почему, зачем, где, какой, какая, какие, когда, сколько, чем, кто, можно ли,
        есть ли"),
    (&[Please], "por favor, puedes, podrias, ¿puedes, ¿podrias, pode, voce pode, poderia, peux tu, pouvez vous, tu peux,
        pourrais tu, bitte, kannst du, konntest du, puoi, пожалуйста, можешь"),
    (&[Pleasantry], "gracias, hola, obrigad*, merci, bonjour, danke, hallo, grazie, ciao, спасибо, привет"),
    (&[Auth], "autentic*, authentif*, authentisier*, autoriza*, autorisation, inicio de sesion, iniciar sesion,
        anmeldung, permisos, permissoes, berechtigung*, la connexion, de connexion, аутентифик*, авторизац*, логин*,
        вход через"),
    (&[AuthHint], "contrasena, senha, mot de passe, mots de passe, passwort*, парол*, sesion, sessao, сесси*, токен*,
        restablec*, recuperac*, redefini*, reinitialis*, сброс*"),
    (&[Payments], "pago, pagamento, pagamenti, paiement, zahlung*, bezahl*, reembolso, rembourse*, ruckerstattung*,
        rimbors*, factura*, cobro, cobranca, платеж*, оплат*, возврат средств"),
    (&[Database], "migracion, migracao, migracoes, migrazion*, migra, base de datos, banco de dados, base de donnees,
        datenbank*, миграци*, базу данных, базы данных, базе данных, бд, o banco"),
    (&[DatabaseHint], "tabla, tabela, tabelle, columna, coluna, colonne, spalte, indice, таблиц*, колонк*, индекс*"),
    (&[Deploy], "despliega, despliegue, desplegar, implanta*, deploie*, produccion, producao, produktion*, produzione,
        en production, bereitstell*, деплой*, задеплой*, разверни*, продакш*, прод"),
    (&[Security], "seguridad, seguranca, securite, sicherheit*, sicurezza, inyeccion, injecao, faille, cifra, cifrado,
        criptograf*, chiffrement, verschlussel*, безопасност*, уязвимост*, шифрован*, инъекци*"),
    (&[Cosmetic], "cor, couleur, farbe, цвет*, icono, icone, etiqueta, errata, tippfehler, опечатк*, texto del boton,
        texto do botao, texte du bouton"),
];
