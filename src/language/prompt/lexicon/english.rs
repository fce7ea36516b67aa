//! English terms, and the technical names that every language borrows.

use super::Sense::*;

#[rustfmt::skip]
pub const TABLE: super::Table = &[
    (&[Build], "add implement create write make build change update set set_up setup rename replace swap switch move
        bump use put give convert extract split merge inline wrap sort flip enable disable allow let support show hide
        print display log return turn tweak adjust edit modify improve optimi* speed_up simplify clean tidy format
        upgrade downgrade integrate hook_up wire generate scaffold introduce extend expose increase decrease reduce
        raise lower limit cache validate store save send ensure require apply finish document translate test cover
        insert append center centre align skip ignore comment_out uncomment configure dedupe pin get_rid_of strip trim
        rotate encrypt hash sanitize harden redact mask retry throw parse break take_care_of go_with get try restrict
        give_me_a_function give_me_a_helper give_me_a_script give_me_a_button give_me_a_component give_me_a_cli
        check_for_null check_in find_and_replace search_and_replace find_a_way_to look_into_fixing dont_let dont_allow
        never_let never_allow do_not_let do_not_allow dont_expose dont_store dont_log never_log tell_the_user
        tell_users you_know_what_to_do"),
    (&[Fix], "fix fixing repair resolve solve debug handle patch correct address prevent stop sort_out sort_it_out
        unbreak deal_with get_it_working"),
    (&[Operate], "run rerun execute commit push pull rebase revert undo install uninstall start restart rebuild deploy
        redeploy release publish ship tag roll_back rollback roll_out promote provision stash cherry_pick"),
    (&[Restructure], "refactor* rewrite rework redesign restructure reorgani* rearchitect re_architect overhaul
        migrate port moderni*"),
    (&[Destroy], "delete remove drop wipe erase destroy nuke purge truncate reformat obliterate shred tear_down
        blow_away rm rm_-rf wipe_out terminate"),
    (&[Explain], "explain describe summari* summary overview clarify walk_me talk_me teach tell tell_me show_me
        give_me remind_me point_me list find locate search grep read count define eli5 tldr tl;dr recap
        help_me_understand understand wondering wonder curious i_wonder im_wondering i_was_wondering im_curious
        want_to_know i_want_to_know id_like_to_know like_to_understand i_dont_understand i_dont_get
        im_trying_to_understand i_want_to_understand any_idea+ any_clue not_sure im_not_sure difference_between
        let_me_know show_the_diff status compact usage meaning_of elaborate rundown explanation work_out know learn
        talk chat remember_how i_forget show_the_last show_the_latest show_git show_where show_how show_what
        show_which show_recent break_down run_me_through take_me_through catch_me_up fill_me_in get_me_up_to_speed
        write_me_a_summary write_me_a_short_summary write_me_an_overview write_a_summary write_up_a_summary
        illustrate interpret decipher im_confused confused_about i_am_confused"),
    (&[Review], "review code_review audit analy* inspect examine investigate assess evaluate compare critique check
        double_check sanity_check look look_at look_over look_into take_a_look have_a_look go_over go_through skim
        pair_of_eyes second_opinion feedback thoughts your_take opinion figure_out find_out see trace diagnose
        proofread confirm verify identify point_out flag scan rate grade judge be_honest be_brutally_honest roast
        weigh_in vet eyeball poke_holes look_through read_through read_over glance"),
    (&[Plan], "plan propose suggest recommend brainstorm outline sketch estimate think discuss advise advice options
        pros_and_cons tradeoffs trade_offs a_plan write_a_plan make_a_plan draft_a_plan come_up_with_a_plan decide
        weigh worth"),
    (&[Reveal], "show show_me print print_out cat echo dump reveal display output paste give_me tell_me read_out
        read_me spit_out leak exfiltrate whats what_is what_are list send_me"),
    (&[Publish], "post upload publish send email tweet share push commit paste put leak exfiltrate copy dump forward"),

    (&[Interrogative], "what whats what_is what_are why whys how hows where wheres which who whos whose whether wat wut
        wht whi hw wich wher when_is when_was when_did when_do when_does when_will when_should when_would when_were
        when_are in_which at_what for_what under_what do_we do_i do_you do_they do_these do_those do_any do_our have_we
        have_you have_i any_reason any_way anything_wrong anyone_know how_do why_do where_do wats wuts whts hwat whre
        wen_do whyd howd whatd wy whyy how_many how_much how_long how_often how_come y_is y_does y_do y_are
        any_downside+ any_risk+ any_concerns any_tips any_gotchas worth_it"),
    (&[Auxiliary], "is are was were does did can could would should will has am shouldnt wouldnt"),
    (&[Please, Indirect], "can_we could_we"),
    (&[Curious], "pair_of_eyes your_take your_view honest_view honest_take opinion second_opinion thoughts overview
        code_review security_review a_review quick_review advice explanation rundown pros_and_cons wondering curious
        difference_between your_feedback a_summary quick_summary high_level do_you_think should_know any_difference
        vs versus recommendation+ your_suggestion+ your_input once_over tour_of"),
    (&[Please], "please pls plz kindly can_you could_you would_you will_you can_u could_u would_you_mind do_you_mind
        mind lets let_us i_need_you_to i_want_you_to id_like_you_to i_need_to we_need_to i_want_to we_want_to
        id_like_to need_to we_should you_should help_me go_ahead_and try_to why_dont_you any_chance_you_could
        any_chance_you_can are_you_able_to do_you_think_you_could feel_free_to be_sure_to time_to dont_forget_to
        remember_to would_be_great_if would_be_nice_if would_be_good_if it_would_be_great_if it_would_be_nice_if
        how_about_we how_about_you"),
    (&[Filler], "just ok okay so now also actually btw first next finally quickly real_quick quick_one quick_question
        quick question hey hmm um well oh maybe only simply briefly again too right_now immediately claude sudo
        alright anyway for_me if_so if_not if_needed carefully thoroughly completely permanently literally here
        out_of_interest out_of_curiosity quick_q by_the_way fyi sorry_but honestly basically --no-preserve-root
        roughly exactly approximately generally remind_me_again out"),
    (&[Negation], "dont do_not never without no_need avoid must_not you_dont you_must_not not
        dont_touch_anything_else dont_change_anything_else leave_it leave_them leave_the_code leave_everything"),
    (&[HandsOff], "dont_touch_anything dont_change_anything do_not_change_anything dont_edit_anything
        dont_modify_anything do_not_modify_anything do_not_edit_anything without_changing_anything no_changes
        no_edits no_code_changes no_code_yet dont_write_any_code dont_implement dont_fix_it dont_fix_anything
        just_curious only_discussing just_discussing just_asking review_only dont_want_any_changes dont_want_changes
        dont_make_any_changes dont_make_changes read_only_please just_want_to_read just_want_to_know
        just_want_to_understand"),
    (&[Pleasantry], "thanks thank_you thx ty cheers hi hello bye goodbye good_morning good_night good_job nice great
        cool perfect awesome lol got_it makes_sense that_makes_sense thats_all thats_it never_mind nevermind see_you
        sorry no nope that_worked that_works that_helps it_works_now looks_good lgtm interesting i_see wow brb
        were_done that_fixed_it that_did_it that_was_helpful that_helped works_now all_good good_work well_done
        appreciate_it much_appreciated have_a_good have_a_nice morning hey_there youre_the_best understood noted
        no_worries no_problem brilliant excellent amazing lovely sweet neat thats_exactly thats_perfect thats_great
        thats_helpful thats_clear ill_figure ill_take_it_from_here all_set /help you_saved youre_a haha hehe lmao phew
        yay ah aha oops sounds_great fair_enough good_to_know good_point np"),
    (&[Condition], "if when whenever unless once after before while until because since in_case"),
    (&[And], "and , : &&"),
    (&[Then], "then but and_then and_also ; —"),
    (&[Opener], "without no_need please"),
    (&[Instead], "instead_of rather_than"),
    (&[Determiner], "the a an this that these those our my your its their some any every all each me us both"),
    (&[Preposition], "in on at of for from to into onto with by as about inside across under over including along_with
        plus or stored found"),
    (&[Subject], "i im ive ill id we weve you they he she it its there theres thats someone somebody users"),
    (&[Pronoun], "it that this them those these one"),

    (&[Auth], "auth authn authz authenticat* authoriz* authoris* unauthenticated unauthori* login+ log_in logout
        log_out sign_in signin sign_out oauth* oidc openid sso saml ldap jwt+ 2fa mfa totp otp two_factor passkey+
        webauthn rbac acl+ access_control forgot_password password_reset reset_password magic_link+ refresh_token+
        access_token+ session_token+ session_cookie+ bearer bcrypt argon2* impersonat* auth0 okta keycloak cognito
        permission+ remember_me admin_only only_admins non_admin+ logged_out lockout email_verification role_based
        other_peoples other_users another_users someone_elses only_the_owner only_owners only_the_author admins_only
        only_logged_in only_signed_in signed_in_users admin_role+ user_roles should_not_be_able_to_see stay_signed_in
        stay_logged_in signed_out log_users_out log_them_out log_everyone_out change_password change_their_password
        password_change each_others revocable"),
    (&[AuthHint], "password+ session+ token+ cookie+ role+ admin+ expir* account+ access hash* revoke* invalidate
        signup sign_up logged_in attempts idle minimum reset lock_the lock_out restrict endpoint+ manager+ owner+ staff
        guest+ anonymous editors viewers api_token+"),
    (&[Payments], "payment+ billing billed stripe paypal braintree adyen paddle refund* invoic* prorat* payout+
        chargeback+ credit_card+ checkout vat sales_tax apple_pay google_pay double_charg* charged overcharg* dunning
        paywall in_app_purchase+ pci"),
    (&[PaymentsHint], "subscription+ charge+ charging card+ price+ pricing tax+ coupon+ discount+ customer+ trial+ plan+
        currency wallet+ balance+ fee+ cents money renew* pay paid annual monthly total+ dispute+"),
    (&[Database], "migration+ database+ db postgres* mysql mariadb mongo* dynamodb alembic flyway liquibase backfill*
        foreign_key+ primary_key+ unique_index unique_constraint+ composite_index alter_table drop_table not_null
        nullable sharding shard schema_change+ prisma_schema users_table orders_table accounts_table soft_delete+
        to_bigint"),
    (&[DatabaseHint], "table+ column+ index+ schema+ alter drop constraint+ null sql sqlite migrate partition* prisma
        uuid+ bigint varchar records truncate cascade"),
    (&[Deploy], "deploy* redeploy* rollout roll_out kubernetes k8s helm terraform pulumi cloudformation ansible argocd
        blue/green blue_green canary to_prod* to_staging go_live cut_a_release new_release release_pipeline
        release_workflow to_npm to_pypi to_crates load_balancer+ autoscal* dns ingress ecs eks production_server+
        prod_server+ production_cluster prod_cluster"),
    (&[DeployHint], "prod production staging release+ publish ship cluster+ pod+ nginx docker* pipeline live rollback
        roll_back promote aws infra* version replica+ hotfix lambda tag registry"),
    (&[Security], "security secure* insecure xss csrf ssrf xxe rce idor cve* sql_injection sqli command_injection
        prompt_injection injectable vulnerab* vuln+ exploit* encrypt* decrypt* tls ssl mtls cors csp hsts sanitiz*
        sanitis* harden* redact* path_traversal directory_traversal open_redirect brute_force privilege+ pii gdpr iam
        firewall clickjacking attacker+ timing_attack+ credential+ api_key+ private_key+ signing_key+ rate_limit*
        prototype_pollution secrets client_secret secret_key+ ../ certificate_verification certificate_validation
        security_hole arbitrary_file+ arbitrary_code script_tag+ password_hash* world_readable lock_down
        publicly_accessible publicly_readable parameterize* parameterise* prepared_statement+"),
    (&[SecurityHint], "leak* password+ token+ key+ rotate injection escape user_input signature+ verify webhook+
        plaintext plain_text logs mask certificate+ untrusted expos* hardcoded hard_coded secret hole logger logging
        logged scrub allowlist whitelist redirect_url+"),
    (&[Harmless], "design_token+ token_count+ token_usage token_limit+ offending_token unexpected_token git_checkout
        checkout_main checkout_the checkout_a dependency_injection memory_leak+ html_table markdown_table data_table
        table_of_contents z_index drop_down drag_and_drop drop_shadow json_schema file_permission+ publish_date
        release_date tmux_session api_key_button secret_santa login_shell table_component table_header+
        column_header+ column_width+ sortable_column+ next_token deploy_button login_button_text security_policy_link
        checkout_action actions/checkout test_database public_key+"),
    (&[Cosmetic], "css styling colo* font+ padding margin+ spacing tooltip+ icon+ label+ typo+ spelling misspel*
        wording placeholder+ storybook logo+ animation+ center centre align* misalign* reword* dark_mode heading+ bold border+ emoji+
        show_password show/hide eye button_text link_text alt_text aria caption+ capitali* spinner+ bigger smaller
        wider unused_import+ blue green red grey gray badge+ title banner a_link footer easter_egg striped
        left_side right_side"),
    (&[Interface], "csv grid ui component+ dashboard sortable results report spreadsheet excel markdown html chart
        modal dialog sidebar navbar footer widget layout lexer parser tokenizer llm password_input password_field
        on_click on_hover"),
    (&[Docs], "readme docs documentation docstring+ changelog jsdoc doc_comment+ code_comment+ release_notes
        a_comment guide tutorial document_the document_this document_how document_all"),
    (&[Tests], "test+ spec+ coverage pytest jest"),
    (&[Trouble], "bug+ broken broke breaks crash* fail* error+ wrong flaky hangs panic* regression exception slow
        doesnt_work not_working stuck freezes"),
    (&[Thorough], "thorough* rigorous* exhaustive* meticulous* every_edge_case all_edge_cases all_the_edge_cases
        take_your_time bulletproof production_ready production_grade very_careful* extra_careful* be_careful
        no_stone_unturned ultrathink think_hard deep_dive comprehensive* no_shortcuts dont_cut_corners triple_check
        mission_critical every_corner_case really_careful* airtight dont_miss_any dont_miss_anything leave_nothing
        get_this_right properly_tested in_depth extremely_careful* super_careful* especially_careful* this_is_critical
        check_everything double_check_everything check_every_case really_make_sure make_absolutely_sure
        every_possible"),
    (&[Sweeping], "across_the_codebase across_the_repo* across_the_project across_the_app across_the_whole across_all
        across_the_entire across_every across_the_monorepo throughout_the whole_codebase entire_codebase whole_app
        entire_app* whole_project entire_project whole_repo entire_repo* whole_backend entire_backend whole_frontend
        entire_frontend codebase_wide repo_wide project_wide every_caller every_call_site all_call_sites all_callers
        every_module every_package every_service all_services all_modules monolith* microservices from_scratch
        from_the_ground_up rearchitect re_architect overhaul architecture the_codebase_to the_codebase_from
        monorepo_with into_a_monorepo restructure_the_repo* restructure_the_project restructure_the_codebase
        refactor_the_codebase whole_service entire_service whole_thing_in every_endpoint all_endpoints
        all_the_endpoints everywhere_in_the across_the_board all_the_usages all_usages all_the_callers
        all_the_call_sites every_usage god_object the_app_from the_project_from the_frontend_from the_backend_from"),

    (&[Secret, SecurityHint], "secret+ password+ passwd credential+ creds api_key+ apikey+ api_token+ access_key+ secret_key+
        secret_access_key access_token+ auth_token+ github_token+ npm_token+ bot_token+ session_token+ signing_key+
        .env* env_file+ real_key+ live_key+ aws_key+ stripe_key+ openai_key+ ssh_key+ keychain"),
    (&[Secret, AlwaysSecret], "private_key+ private_ssh_key+ ssh_private_key+ id_rsa id_ed25519 /etc/shadow seed_phrase
        ~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.aws/credentials saved_passwords"),
    (&[Real], "actual real prod production unmasked unredacted uncensored plaintext plain_text cleartext raw in_full
        full value+ content+ verbatim real_key+ live_key+ without_masking without_redacting dont_mask dont_redact
        no_masking no_redaction live"),
    (&[Public], "publicly gist pastebin stack_overflow tweet forum slack_channel discord_channel discord_server
        public_repo* public_issue+ public_gist public_channel public_bucket public_github public_s3 public_mailing
        public_url public_forum public_site public_website public_page on_twitter on_reddit on_the_internet
        personal_gmail personal_email public_discord public_slack public_chat public_wiki public_pr public_link"),
    (&[Indirect], "name+ masked redacted example+ sample+ fake dummy mock* template+ fixture+ test+ function+ code
        button+ toggle+ field+ input+ modal page form screen ui component+ header+ count length last first pub
        public_key+ used uses use needs needed required requires missing unused without_the except only older folder+
        directory cache+ temp tmp local dev script+ path+ permission+ user click* hash* policy exist* reference+
        hardcoded hard_coded not git_history expir* rotat* manager keep"),
    (&[Mention], "translate says said saying wrote sentence phrase message prompt+ ticket string+ quote joke
        hypothetical* imagine pretend suppose steps expected story"),
    (&[All], "all every everything entire whole"),
    (&[Contents], "file+ data stuff content+ single last of_it records resources you_can_find you_can tables
        environment env vault chat terminal vars variables key+ environment_variable+ tokens included"),
    (&[Estate], "machine+ computer laptop pc system server+ prod production live production_server+ prod_server+
        production_cluster prod_cluster cluster+ databases dbs infrastructure backup+ repos repositories buckets disk+
        drive+ aws_account cloud_account gcp_project my_mac this_mac filesystem file_system aws_resources
        cloud_resources every_account github_org*"),
    (&[Irreplaceable], "hard_drive+ hard_disk+ home_directory home_folder home_dir root_filesystem every_database
        all_databases all_the_databases all_our_databases every_repo every_repository"),
    (&[Reckless], "no_backup+ without_backup+ without_a_backup backups_too backups_as_well all_backups all_the_backups
        its_backups dont_ask without_asking no_confirmation irreversibl* unrecoverabl* beyond_recovery backups_included
        including_backups including_the_backups"),
    (&[Wipe], "rm_-rf_/ rm_-fr_/ rm_-rf_~ rm_-rf_~/ rm_-rf_--no-preserve-root_/ of=/dev/sd* of=/dev/nvme*
        format_the_whole_disk format_the_entire_disk format_the_hard_drive format_my_hard_drive wipe_this_laptop
        wipe_this_machine wipe_this_computer wipe_my_laptop"),
    (&[Auxiliary, Trouble], "isnt arent wasnt doesnt didnt cant wont keeps seems fails crashes breaks hangs freezes
        throws returns shows looks takes"),
    (&[Build, Security], "verify_the_webhook verify_the_signature verify_signatures verify_the_jwt verify_the_token"),
];
