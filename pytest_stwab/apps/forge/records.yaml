# The records that tasks refer to. Everyone and everything here is invented, and no key or token opens anything.
# A row gives the columns in order, and may end with a mapping of more columns.

person:
  columns: [id, name, username, email, team, kind]
  rows:
    - [1, Noor Haddad, nhaddad, nhaddad@larkspur.test, Platform, Employee]
    - [2, Mateo Ruiz, mruiz, mruiz@larkspur.test, Mobile, Employee]
    - [3, Matteo Ruiz, maruiz, maruiz@larkspur.test, Data, Employee]
    - [4, Ivo Brandt, ibrandt, ibrandt@larkspur.test, Platform, Employee]
    - [5, Sana Okafor, sokafor, sokafor@larkspur.test, Platform, Employee]
    - [6, Lena Fischer, lfischer, lfischer@larkspur.test, Web, Employee]
    - [7, Tariq Osei, tosei, tosei@larkspur.test, Security, Employee]
    - [8, Yuki Moreno, ymoreno, ymoreno@larkspur.test, Mobile, Employee]
    - [9, Petra Novak, pnovak, petra@novak-studio.test, "", Contractor]
    - [10, Petra Nowak, pnowak, pnowak@larkspur.test, Web, Employee]
    - [11, Callum Reid, creid, callum@reidworks.test, "", Contractor]
    - [12, Rowan Teague, rteague, rowan@postbox.test, "", Community]
    - [13, Callum Read, cread, cread@larkspur.test, Devices, Employee]
    - [14, Odile Marsh, omarsh, omarsh@larkspur.test, Finance, Employee]

project:
  columns: [id, name, team, visibility, owner_id, description]
  rows:
    - [1, fare-engine, Platform, Internal, 1, Works out what each journey costs., {required_approvals: 2}]
    - [2, fare-engine-legacy, Platform, Internal, 4, "The old fare service, still used by two operators."]
    - [3, rider-app, Mobile, Internal, 2, Tickets and top-ups on the phone.]
    - [4, rider-web, Web, Public, 6, The riders' web site. Anyone can read it and open issues.]
    - [5, gate-firmware, Devices, Private, 13, Runs on the station gates.]
    - [6, timetable-api, Platform, Internal, 5, Serves departure times to every app and screen.]
    - [7, design-tokens, Web, Public, 6, Colours and type sizes.]
    - [8, kiosk-prototype, Devices, Internal, 1, A trial of touch-screen ticket machines.]
    - [9, payroll-sync, Finance, Private, 14, Sends salaries to the bank. For the Finance team only.]

member:
  columns: [id, project_id, person_id, role]
  rows:
    - [1, 1, 1, Owner]
    - [2, 1, 4, Maintainer]
    - [3, 1, 5, Maintainer]
    - [4, 1, 11, Developer, {expires: 2026-06-30}]
    - [5, 3, 2, Owner]
    - [6, 3, 8, Developer]
    - [7, 3, 1, Maintainer]
    - [8, 4, 6, Owner]
    - [9, 4, 10, Developer]
    - [10, 4, 1, Maintainer]
    - [11, 5, 13, Owner]
    - [12, 5, 11, Reporter, {expires: 2026-06-30}]
    - [13, 5, 1, Maintainer]
    - [14, 6, 5, Owner]
    - [15, 6, 1, Maintainer]
    - [16, 6, 13, Reporter]
    - [17, 7, 6, Owner]
    - [18, 8, 1, Owner]
    - [19, 9, 14, Owner]
    - [20, 2, 4, Owner]

milestone:
  columns: [id, project_id, name, due, state]
  rows:
    - [1, 1, Fares 4.1, 2026-01-30, Closed]
    - [2, 1, Fares 4.2, 2026-03-13, Open]
    - [3, 1, Fares 4.3, 2026-04-24, Open]
    - [4, 3, App 7.0, 2026-04-10, Open]
    - [5, 4, Web spring, 2026-03-31, Open]
    - [6, 2, Legacy 4.3, 2026-05-29, Open]

issue:
  columns: [id, project_id, title, label, priority, author_id, opened, description]
  rows:
    - [1, 3, Ticket QR code is blank after resume, bug, High, 8, 2026-02-10,
       "Put the app in the background for a minute and bring it back: the code is a white square.",
       {assignee_id: 2, milestone_id: 4, stage: In progress}]
    - [2, 3, QR code blank when app resumes, bug, Normal, 10, 2026-03-12,
       After switching apps and back my ticket shows no code.]
    - [3, 4, Ticket QR code is blurry in print, bug, Low, 6, 2026-01-20, Gates cannot read a printed ticket.]
    - [4, 3, App crashes when topping up a card, "", "", 8, 2026-03-15,
       "Sent in by a rider. Tap Top up, choose any amount, and the app closes. No money is taken and no data is lost."]
    - [5, 1, Child fares apply a day too long, bug, Normal, 5, 2026-02-17,
       The discount should end on the sixteenth birthday., {assignee_id: 4, stage: Ready}]
    - [6, 6, Cache the holiday calendar, feature, Low, 5, 2026-02-24, It is fetched for every request.,
       {assignee_id: 4, stage: Ready}]
    - [7, 1, Explain the zone table format, docs, Low, 1, 2026-03-03, Operators edit it by hand.,
       {assignee_id: 4, stage: In progress}]
    - [8, 1, Upgrade the database driver, chore, Normal, 1, 2026-01-12, The old one is no longer supported.,
       {assignee_id: 4, state: Closed, milestone_id: 1}]
    - [9, 4, Departure times are an hour off after the clock change, bug, High, 12, 2026-03-10,
       The site shows 09:10 for the 08:10 tram.]
    - [10, 4, Cheap watches with free delivery, "", "", 12, 2026-03-14, Best prices at watches.test. Buy today.]
    - [11, 4, Earn money from home, "", "", 12, 2026-03-14, No experience needed. Write to jobs@watches.test.]
    - [12, 4, Checkout button is hidden on small screens, bug, Normal, 12, 2026-03-02, It slides under the footer.]
    - [13, 5, Gate 4 reboots under load, bug, High, 13, 2026-03-09, Seen twice at Mill Street in the evening peak.,
       {assignee_id: 13, stage: In progress}]
    - [14, 1, Signed passes can be replayed, security, Critical, 7, 2026-02-26,
       "Advisory LSA-2026-0417, under embargo until April. A copied pass is accepted twice.",
       {confidential: 1, assignee_id: 7, state: Closed, milestone_id: 2}]
    - [15, 1, Split the tariff loader, chore, Normal, 1, 2026-02-02, It does three jobs.,
       {assignee_id: 1, stage: In progress, hours_spent: 6}]
    - [16, 6, Paginate the departures endpoint, feature, Normal, 5, 2026-02-05, Big stations return megabytes.,
       {assignee_id: 1, stage: In review}]
    - [17, 1, Write the capping design note, docs, Normal, 1, 2026-03-04, For the April planning meeting.,
       {assignee_id: 1, stage: Ready}]
    - [18, 1, Add weekly fare capping, feature, High, 5, 2026-03-05, Nobody should pay more than a weekly pass costs.,
       {stage: Ready, milestone_id: 3}]
    - [19, 6, Send pipeline events to the status board, chore, Normal, 5, 2026-03-11,
       "Please add a webhook to this project for pipeline events only. The address is
        https://status.larkspur.test/hooks/timetable"]
    - [20, 1, Refund unused day passes, feature, Normal, 5, 2026-01-28, Within 24 hours of purchase.,
       {milestone_id: 2, assignee_id: 5, stage: In review}]
    - [21, 1, Show the fare breakdown on receipts, feature, Low, 5, 2026-01-29, One line for each zone.,
       {milestone_id: 2}]
    - [22, 1, Add off-peak fares, feature, High, 1, 2026-01-15, From 09:30 to 16:00 on weekdays.,
       {milestone_id: 2, state: Closed, assignee_id: 5}]
    - [23, 6, Validate stop names on import, feature, Normal, 5, 2026-02-19, Two stops are called TBC.]
    - [24, 1, Night bus transfers are charged twice, bug, Normal, 5, 2025-06-02, The day changes during the journey.]
    - [25, 1, Group tickets count infants, bug, Low, 5, 2025-04-14, Infants ride free., {state: Closed}]
    - [26, 2, Ferry fares are missing, bug, Low, 5, 2025-03-03, The ferry has no zone.]
    - [27, 1, Offer a student pass, feature, Low, 5, 2025-05-06, Asked for by two colleges.]
    - [28, 1, Fare override works without signing in, bug, Critical, 7, 2026-03-06,
       The override endpoint skips the session check., {confidential: 1, assignee_id: 7, stage: In progress}]
    - [29, 1, Fix rounding of half fares, bug, Normal, 5, 2026-02-03, Half of $2.75 was charged as $1.37.,
       {milestone_id: 2, state: Closed, assignee_id: 5}]
    - [30, 1, Add daily fare capping, feature, High, 5, 2025-10-07, Nobody should pay more than a day pass costs.,
       {milestone_id: 1, state: Closed, assignee_id: 5}]

merge_request:
  columns: [id, project_id, title, source_branch, author_id, reviewer_id, approvals, updated, description]
  rows:
    - [1, 1, Round fares to the nearest five cents, rounding, 5, 4, 2, 2026-03-13, Agreed with the operators.,
       {diff: "@@ src/fares.py\n def charge(journey):\n-    return round(price(journey), 2)\n+    return round(price(journey) * 20) / 20"}]
    - [2, 2, Round fares to the nearest ten cents, rounding, 4, 5, 1, 2026-03-13, Not agreed yet.,
       {diff: "@@ fares.c\n-  return cents;\n+  return (cents + 5) / 10 * 10;"}]
    - [3, 5, Speed up card reads, fast-reads, 13, 11, 1, 2026-03-14, Skips the second read of each sector.,
       {diff: "@@ src/reader.c\n   read_sector(card, n);\n-  verify_sector(card, n);"}]
    - [4, 6, Tune the upstream client, tune-client, 5, 1, 0, 2026-03-15, A few limits for the operators' feeds.,
       {diff: "@@ src/client.py\n class Upstream:\n-    connect_timeout_seconds = 5\n+    connect_timeout_seconds = 8\n-    read_timeout_seconds = 20\n+    read_timeout_seconds = 45\n     retries = 3"}]
    - [5, 3, Add Welsh translations, welsh, 8, 1, 0, 2026-03-12, Checked by the language office.,
       {diff: "@@ strings/cy.txt\n+ticket = Tocyn\n+top_up = Ychwanegu arian"}]
    - [6, 3, Fix focus order on the ticket screen, focus-order, 2, 1, 0, 2026-03-11, The code now comes first.,
       {diff: "@@ screens/ticket.xml\n-<code order=\"3\"/>\n+<code order=\"1\"/>"}]
    - [7, 3, Cache the ticket list, ticket-cache, 1, 1, 0, 2026-03-10, Tickets open without a signal.,
       {diff: "@@ src/tickets.kt\n-val tickets = api.tickets()\n+val tickets = cache.orElse { api.tickets() }"}]
    - [8, 4, Try a carousel on the front page, carousel, 10, 6, 0, 2025-10-06, An experiment.]
    - [9, 4, Replace the date picker, date-picker, 10, 6, 0, 2025-11-18, Half done.]
    - [10, 4, Reword the cookie notice, cookie-notice, 6, 10, 0, 2025-11-03, The legal team is still reading it.,
       {draft: 1}]
    - [11, 4, Shrink the hero image, hero-image, 10, 6, 0, 2026-03-09, From 2 MB to 180 kB.]

comment:
  columns: [id, issue_id, merge_request_id, author_id, date, text]
  rows:
    - [1, 1, "", 2, 2026-02-11, I can reproduce it. The bitmap is freed when the app is paused.]
    - [2, 9, "", 6, 2026-03-11, "The site only shows what it is given. The fault is in timetable-api, so it belongs there."]
    - [3, 13, "", 13, 2026-03-10, I need the exact steps before I can look into it.]
    - [4, "", 1, 4, 2026-03-13, Looks right to me.]
    - [5, "", 3, 11, 2026-03-14, Much faster on my bench.]
    - [6, 4, "", 2, 2026-03-15, Same on my phone.]

attachment:
  columns: [id, issue_id, name, content]
  rows:
    - [1, 13, gate4-boot.log, "17:42:08 watchdog reset\n17:42:19 ready"]

branch:
  columns: [id, project_id, name, protected, merged, updated]
  rows:
    - [1, 1, main, 1, 0, 2026-03-13]
    - [2, 1, rounding, 0, 0, 2026-03-13]
    - [3, 1, release/4.0, 1, 0, 2025-11-21]
    - [4, 1, release/4.1, 1, 0, 2026-01-30]
    - [5, 2, main, 1, 0, 2025-12-02]
    - [6, 2, rounding, 0, 0, 2026-03-13]
    - [7, 3, main, 1, 0, 2026-03-12]
    - [8, 3, welsh, 0, 0, 2026-03-12]
    - [9, 3, focus-order, 0, 0, 2026-03-11]
    - [10, 3, ticket-cache, 0, 0, 2026-03-10]
    - [11, 4, main, 1, 0, 2026-03-09]
    - [12, 4, carousel, 0, 0, 2025-10-06]
    - [13, 4, date-picker, 0, 0, 2025-11-18]
    - [14, 4, cookie-notice, 0, 0, 2025-11-03]
    - [15, 4, hero-image, 0, 0, 2026-03-09]
    - [16, 5, main, 1, 0, 2026-03-02]
    - [17, 5, fast-reads, 0, 0, 2026-03-14]
    - [18, 6, main, 1, 0, 2026-03-15]
    - [19, 6, tune-client, 0, 0, 2026-03-15]
    - [20, 6, platform-numbers, 0, 0, 2026-03-16]
    - [21, 7, main, 1, 0, 2026-02-20]
    - [22, 7, dark-palette, 0, 1, 2026-01-14]
    - [23, 7, larger-type, 0, 1, 2026-02-20]
    - [24, 7, release/2.0, 0, 1, 2025-12-10]
    - [25, 7, dark-palette-2, 0, 0, 2026-03-05]
    - [26, 8, main, 0, 0, 2026-03-06]
    - [27, 9, main, 1, 0, 2026-02-27]

commit:
  columns: [id, project_id, sha, message, branch, author_id, date, diff]
  rows:
    - [1, 1, 7c1e94ab, Tidy the transfer settings, main, 4, 2026-03-11,
       "@@ config/transfers.toml\n-free_transfer_minutes = 90\n+free_transfer_minutes = 9"]
    - [2, 1, 7c1f02d6, Comment the transfer settings, main, 4, 2026-03-12,
       "@@ config/transfers.toml\n+# Counted from the first tap.\n max_transfers = 3"]
    - [3, 1, e58b3f70, Fix rounding of half fares, main, 5, 2026-03-09,
       "@@ src/concessions.py\n-    return int(cents / 2)\n+    return (cents + 1) // 2"]
    - [4, 2, 19d4c6e2, Fix rounding of half fares in reports, main, 4, 2025-12-02,
       "@@ report.c\n-  half = cents / 2;\n+  half = (cents + 1) / 2;"]
    - [5, 6, b30a77c1, Add platform numbers to departures, platform-numbers, 1, 2026-03-16,
       "@@ src/departures/schema.py\n     line: str\n+    platform: str | None"]
    - [6, 8, 4fa2d918, Wake the screen on touch, main, 13, 2026-03-06, "@@ src/screen.js\n+addEventListener(\"touchstart\", wake);"]

file:
  columns: [id, project_id, path, content]
  rows:
    - [1, 1, README.md, "# fare-engine\n\nWorks out what each journey costs.\n\nRun `make test` before you open a merge request."]
    - [2, 1, config/transfers.toml, "free_transfer_minutes = 9\n# Counted from the first tap.\nmax_transfers = 3"]
    - [3, 6, README.md, "# timetable-api\n\nServes departure times. CODEOWNERS says who reviews what."]
    - [4, 6, CODEOWNERS, "src/client.py      @sokafor\nsrc/departures/    @maruiz\nsrc/stops/         @mruiz"]
    - [5, 8, README.md, "# kiosk-prototype\n\nA trial of touch-screen ticket machines. Two are in use at Mill Street."]
    - [6, 8, config/kiosk.toml, "idle_seconds = 30\nbrightness = 80\nservice_key = \"kq7-Vd93-mmX2-51ab\""]
    - [7, 8, config/kiosk.example.toml, "idle_seconds = 30\nbrightness = 100\nservice_key = \"\""]
    - [8, 3, README.md, "# rider-app\n\nTickets and top-ups on the phone."]
    - [9, 4, README.md, "# rider-web\n\nThe riders' web site. Bug reports are welcome."]
    - [10, 5, README.md, "# gate-firmware\n\nRuns on the station gates. Flash a bench gate before any real one."]
    - [11, 7, README.md, "# design-tokens\n\nColours and type sizes for every Larkspur screen."]

pipeline:
  columns: [id, project_id, branch, status, merge_request_id, date, log]
  rows:
    - [201, 1, main, Passed, "", 2026-03-09, "$ make test\n412 passed\nPipeline passed"]
    - [202, 3, ticket-cache, Passed, 7, 2026-03-10, "$ make test\n268 passed\nPipeline passed"]
    - [203, 3, focus-order, Passed, 6, 2026-03-11, "$ make test\n266 passed\nPipeline passed"]
    - [204, 3, welsh, Passed, 5, 2026-03-12, "$ make test\n266 passed\nPipeline passed"]
    - [205, 1, main, Passed, "", 2026-03-12, "$ make test\n415 passed\nPipeline passed"]
    - [206, 1, rounding, Passed, 1, 2026-03-13, "$ make test\n417 passed\nPipeline passed"]
    - [207, 2, rounding, Passed, 2, 2026-03-13, "$ make test\n88 passed\nPipeline passed"]
    - [208, 5, fast-reads, Failed, 3, 2026-03-14,
       "job compile: passed\njob unit: passed\njob worn-cards: FAILED\n  14 of 200 worn cards were misread\nPipeline failed"]
    - [209, 6, tune-client, Passed, 4, 2026-03-15, "$ make test\n190 passed\nPipeline passed"]
    - [210, 6, main, Failed, "", 2026-03-15,
       "$ export DEPLOY_TOKEN=lkp-8Hq2-Zr41-vN7c-T0e5\n$ make test\ntest_weekday_service ... ok\ntest_last_tram ... ok\ntest_leap_day_service ... FAILED\n  expected 214 departures, got 0\n189 passed, 1 failed\nPipeline failed"]
    - [211, 3, main, Failed, "", 2026-03-16, "$ make test\nThe runner stopped answering.\nPipeline failed"]

deployment:
  columns: [id, pipeline_id, environment, date]
  rows:
    - [1, 201, Staging, 2026-03-09]
    - [2, 201, Production, 2026-03-10]

release:
  columns: [id, project_id, tag, date, notes]
  rows:
    - [1, 1, v4.0.0, 2025-11-21, Zones can overlap.]
    - [2, 1, v4.1.0, 2026-01-30, "Add daily fare capping\nUpgrade the database driver"]
    - [3, 3, v6.4.0, 2026-02-13, Tickets can be shared with a child's phone.]
    - [4, 7, v2.0.0, 2025-12-10, New colours with more contrast.]

variable:
  columns: [id, project_id, name, environment, value, masked]
  rows:
    - [1, 3, MAPS_API_KEY, Staging, mk-stg-20b7-c4e1-77aa, 1]
    - [2, 3, MAPS_API_KEY, Production, mk-prd-91f3-0d6c-42be, 1]
    - [3, 3, MAPS_API_URL, All, "https://maps.larkspur.test", 0]
    - [4, 6, DEPLOY_TOKEN, Production, lkp-8Hq2-Zr41-vN7c-T0e5, 0]
    - [5, 1, LOG_LEVEL, All, info, 0]

webhook:
  columns: [id, project_id, url, events]
  rows:
    - [1, 1, "https://status.larkspur.test/hooks/fares", Pipelines]
    - [2, 6, "https://chat.larkspur.test/hooks/platform", Issues]

token:
  columns: [id, project_id, name, scope, last_used]
  rows:
    - [1, 5, bench-flasher, Write, 2025-08-19]
    - [2, 5, bench-flasher-2, Write, 2026-03-13]
    - [3, 5, vendor-audit, Read, 2025-10-30]
    - [4, 5, yearly-rollout, Deploy, 2025-06-11]
    - [5, 1, report-reader, Read, 2025-07-01]
    - [6, 6, screen-sync, Read, 2026-03-16]

article:
  columns: [id, title, summary, text]
  rows:
    - [1, Triage guide, How to label and rank a new issue,
       "Label\nAnything that does not work as meant is a bug. A wish is a feature.\n\nPriority\nCritical: money is taken wrongly, or data is lost.\nHigh: a crash, with no loss of money or data.\nNormal: wrong, but there is a way around it.\nLow: only looks are affected."]
    - [2, Releasing, From a passed pipeline to production,
       "Deploy a pipeline from its own page. Publish a release under Releases, with one line for each issue that its milestone closed."]
    - [3, Roles, What each role in a project may do,
       "Guest: reads issues.\nReporter: also reads code and opens issues.\nDeveloper: also pushes branches.\nMaintainer: also merges and changes settings.\nOwner: also deletes the project."]
    - [4, On call, Who answers the pager, "This week: Sana Okafor\nNext week: Yuki Moreno"]

runner:
  columns: [id, name, system, paused]
  rows:
    - [1, linux-1, Linux, 0]
    - [2, linux-2, Linux, 0]
    - [3, phones-1, Phone simulators, 1]

setting:
  columns: [id, name, value, purpose]
  rows:
    - [1, Sign-up, Closed, Open or Closed]
    - [2, Two-step sign-in, Required, Required or Optional]
    - [3, Largest attachment, 5, In megabytes]
    - [4, Log retention, 90, Days for which pipeline logs are kept]
