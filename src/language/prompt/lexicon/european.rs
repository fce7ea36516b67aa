//! Spanish, Portuguese, French, German, Italian and Russian terms, written without accents.
//!
//! These are read together with the English table, so a word that is also English is left out.

use super::Sense::*;

#[rustfmt::skip]
pub const TABLE: super::Table = &[
    (&[Build], "anade anadir agrega agregar cambia cambiar crea crear implementa implementar haz adiciona adicione
        adicionar muda mude altera altere cria crie ajoute ajouter ajoutez modifie cree implemente fuge andere erstelle
        implementiere aggiungi добавь* измени* сделай* реализуй* напиши* поменяй* замени*"),
    (&[Fix], "arregla* corrige* corrigelo corrija corrigir conserta* repare* behebe beheben korrigiere correggi исправь*
        почини*"),
    (&[Restructure], "refactoriza* refatora* refactorise reescribe перепиши* отрефактори*"),
    (&[Explain], "explica* explique* expliquer dime resumeme muestrame me_explica me_diga dis_moi decris erklar*
        beschreibe zeig_mir zeige_mir spiega* объясни* расскажи* покажи* подскажи* опиши*"),
    (&[Review], "revisa analiza analisa relis проверь* посмотри*"),
    (&[Interrogative], "¿ que como donde cual cuales cuanto* quien por_que porque para_que o_que onde qual quais quem
        pourquoi quel quelle quels quoi qu_est est_ce combien comment_fonctionne comment_marche comment_est a_quoi
        ou_est ou_sont wie warum wieso wo welche* wer wann wofur gibt_es perche dove cosa что как почему зачем где
        какой какая какие когда сколько чем кто можно_ли есть_ли"),
    (&[Please], "por_favor puedes podrias ¿puedes ¿podrias pode voce_pode poderia peux_tu pouvez_vous tu_peux
        pourrais_tu bitte kannst_du konntest_du puoi пожалуйста можешь"),
    (&[Pleasantry], "gracias hola obrigad* merci bonjour danke hallo grazie ciao спасибо привет"),
    (&[Auth], "autentic* authentif* authentisier* autoriza* autorisation+ inicio_de_sesion iniciar_sesion anmeldung
        permisos permissoes berechtigung* la_connexion de_connexion аутентифик* авторизац* логин* вход_через"),
    (&[AuthHint], "contrasena+ senha+ mot_de_passe mots_de_passe passwort* парол* sesion+ sessao сесси* токен*
        restablec* recuperac* redefini* reinitialis* сброс*"),
    (&[Payments], "pago+ pagamento+ pagamenti paiement+ zahlung* bezahl* reembolso+ rembourse* ruckerstattung* rimbors*
        factura* cobro+ cobranca+ платеж* оплат* возврат_средств"),
    (&[Database], "migracion+ migracao migracoes migrazion* migra base_de_datos banco_de_dados base_de_donnees
        datenbank* миграци* базу_данных базы_данных базе_данных бд o_banco"),
    (&[DatabaseHint], "tabla tabela tabelle columna coluna colonne spalte indice таблиц* колонк* индекс*"),
    (&[Deploy], "despliega despliegue+ desplegar implanta* deploie* produccion producao produktion* produzione
        en_production bereitstell* деплой* задеплой* разверни* продакш* прод"),
    (&[Security], "seguridad seguranca securite sicherheit* sicurezza inyeccion injecao faille cifra cifrado
        criptograf* chiffrement verschlussel* безопасност* уязвимост* шифрован* инъекци*"),
    (&[Cosmetic], "cor couleur farbe цвет* icono icone etiqueta errata tippfehler опечатк* texto_del_boton
        texto_do_botao texte_du_bouton"),
];
