# The pages that the vision and text tasks ask about. Everyone and everything here is invented.
insights:
  title: Insights
  pages:
    build-times:
      title: Build times
      picture:
        kind: bar_chart
        heading: Seconds per test suite, nightly build
        step: 200
        values: {Turnstile: 642, Wallet: 918, Zoning: 377, Capping: 1134, Concession: 286, Barcode: 803, Ledger: 529}
      widget:
        kind: meter_name
        heading: Artifact storage
        rows:
          - [Container images, Kept for a year, "742 GB used, 258 GB free", 4]
          - [Build logs, Kept for a month, "163 GB used, 337 GB free", 2]
          - [Packages, Kept for good, "486 GB used, 314 GB free", 3]
          - [Test recordings, Kept for a week, "571 GB used, 129 GB free", 4]
    latency:
      title: Latency
      picture:
        kind: line_chart
        heading: Response time per cluster, in milliseconds
        step: 100
        columns: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]
        series:
          Basalt: [310, 325, 300, 330, 315, 290, 305]
          Gneiss: [120, 135, 128, 140, 132, 118, 125]
          Marble: [390, 380, 405, 385, 410, 370, 360]
          Pumice: [180, 195, 185, 570, 205, 175, 190]
          Schist: [250, 245, 240, 225, 150, 70, 45]
      widget:
        kind: hidden_table
        heading: API traffic
        note: Monday to Saturday of last week.
        columns: [Day, Requests, Throttled]
        rows: [[Monday, 48210, 316], [Tuesday, 51740, 582], [Wednesday, 46930, 274], [Thursday, 63580, 439], [Friday, 57160, 691], [Saturday, 29470, 158]]
    crashes:
      title: Crashes
      picture:
        kind: pie_chart
        heading: Crashes of the rider app by handset
        shares: {Corvo: 16, Nimbex: 9, Pellucid: 13, Quasar: 34, Tessaro: 23, Zenvia: 5}
      widget:
        kind: hidden_text
        heading: Crash groups
        badge: Triaged
        rows:
          - [Blank ticket screen, Android, "by Ansel Drummond, 1,427 riders affected"]
          - [Freeze on top-up, iOS, "by Bettina Loxley, 3,862 riders affected"]
          - [Map fails to draw, Android, "by Corwin Ashgrove, 719 riders affected"]
          - [Sign-in loop, iOS, "by Delphine Marchetti, 2,594 riders affected"]
          - [Camera stays on, Android, "by Emeric Solberg, 438 riders affected"]
    flaky-tests:
      title: Flaky tests
      picture:
        kind: heat_map
        heading: Retries by runner and build
        columns: ["7341", "7348", "7352", "7359", "7363", "7370", "7376", "7384"]
        key: [None, Most]
        levels:
          Badger: [0, 1, 0, 1, 2, 1, 0, 1]
          Ferret: [1, 2, 1, 0, 1, 2, 1, 0]
          Marten: [1, 0, 2, 1, 1, 4, 2, 1]
          Polecat: [0, 0, 0, 0, 0, 0, 0, 0]
          Stoat: [2, 1, 1, 2, 0, 1, 3, 1]
          Weasel: [1, 1, 0, 2, 1, 0, 1, 2]
      widget:
        kind: icon_label
        heading: Quarantined tests
        rows:
          - [test_midnight_fare, Skipped, "Fails with seed 60418, last passed in build 6925"]
          - [test_double_tap, Skipped, "Fails with seed 27593, last passed in build 6871"]
          - [test_offline_gate, Skipped, "Fails with seed 84136, last passed in build 7014"]
          - [test_leap_day_pass, Skipped, "Fails with seed 39752, last passed in build 6648"]
    roadmap:
      title: Roadmap
      picture:
        kind: timeline
        heading: Epics by sprint
        columns: ["61", "62", "63", "64", "65", "66", "67", "68", "69", "70"]
        spans: {Airlock: [0, 3], Bellwether: [2, 4], Crosswind: [1, 7], Dovetail: [7, 8], Evergreen: [4, 9], Flywheel: [3, 5]}
      widget:
        kind: group_name
        heading: Release trains
        note: Features of one colour ship together.
        rows:
          - [Train Juniper, [Family passes, Dark mode]]
          - [Train Tamarack, [Bike lockers, Receipts, Night buses]]
          - [Train Sequoia, [Watch tickets, Seat maps]]
          - [Train Hornbeam, [Park and ride, Gift credit]]

operations:
  title: Operations
  pages:
    environments:
      title: Environments
      picture:
        kind: status_lights
        heading: Health of the test environments
        key: {green: Healthy, blue: Deploying, red: Down, grey: Paused}
        lights: {Antares: green, Bellatrix: grey, Capella: green, Deneb: green, Electra: green, Fomalhaut: blue,
                 Gemma: green, Hadar: grey, Kochab: green, Mirfak: red, Nunki: green, Procyon: green}
      widget:
        kind: live_region
        heading: Mirrors
        button: Probe
        rows:
          - [Package mirror, Synced hourly, "The package mirror answered from host Wolfram in 212 ms."]
          - [Image mirror, Synced daily, "The image mirror answered from host Bismuth in 347 ms."]
          - [Source mirror, Synced on push, "The source mirror answered from host Rhodium in 168 ms."]
          - [Docs mirror, Synced weekly, "The docs mirror answered from host Yttrium in 593 ms."]
    architecture:
      title: Architecture
      picture:
        kind: diagram
        heading: Which service calls which
        rows: [[Porter, Usher], [Tally, Courier, Warden, Scribe], [Granary, Cistern, Coffer, Almanac]]
        arrows: [[Porter, Tally], [Porter, Courier], [Usher, Warden], [Usher, Scribe], [Tally, Granary],
                 [Courier, Coffer], [Warden, Cistern], [Scribe, Almanac]]
      widget:
        kind: svg_title
        heading: Trace of a slow tap
        note: One request, from the gate to the bank.
        rows: ["Hop 1: Doorman, 114 ms", "Hop 2: Switchyard, 236 ms", "Hop 3: Abacus, 172 ms",
               "Hop 4: Notary, 859 ms", "Hop 5: Teller, 327 ms", "Hop 6: Postbag, 145 ms"]
    hardware-lab:
      title: Hardware lab
      picture:
        kind: scan
        heading: Certificate of the reference card reader
        title: Test certificate - contactless reader
        lines: {Serial number: "473829", Firmware build: "5162", Read range: 41 mm, Test cycles: "25,000", Failed reads: "138", Tested by: Bench two}
        corrections: {Failed reads: "183"}
        stamp: "PASSED\nSeal 26754"
      widget:
        kind: aria_state
        heading: Gate light profile
        note: Set on the test gate. Profiles that it cannot show are faded.
        rows:
          - [Beacon, "#d32f2f", ""]
          - [Glimmer, "#2563c9", ""]
          - [Lodestone, "#f08c1a", ""]
          - [Semaphore, "#2c9a4b", checked]
          - [Twilight, "#8b929c", ""]
          - [Wayfarer, "#8a4fd0", disabled]
          - [Zephyr, "#f29ac2", ""]
    retrospective:
      title: Retrospective
      picture:
        kind: whiteboard
        heading: Topics, with a dot for each vote
        notes: [[Standups, yellow, 2], [Onboarding, blue, 4], [Handovers, yellow, 3], [Estimates, green, 1],
                [Pairing, blue, 3], [Alerting, yellow, 7], [Demos, pink, 2], [Tooling, green, 5]]
      widget:
        kind: alt_text
        heading: Guests at the next one
        rows:
          - [Facilitator, Runs the hour, Photo of Isolde Pembroke]
          - [Bus operator, Speaks for the drivers, Photo of Barnaby Quist]
          - [Station manager, Speaks for the gate staff, Photo of Rosalind Achebe]
          - [Rider panel, Speaks for the riders, Photo of Lysander Holt]
    app-stores:
      title: App stores
      picture:
        kind: image_badge
        heading: Listing artwork under review
        badges: {Commuter: Build 4816, Tourist: Build 4793, Student: "", Weekender: Build 4852, Airport: Rejected, Ferry: Build 4738}
      widget:
        kind: link_label
        heading: Store submissions
        rows:
          - [Phone app, In review, "releases of the phone app, submission 83517", /releases]
          - [Watch app, Waiting, "releases of the watch app, submission 62948", /releases]
          - [Tablet app, Approved, "releases of the tablet app, submission 71305", /releases]
          - [Inspector app, In review, "releases of the inspector app, submission 59264", /releases]
