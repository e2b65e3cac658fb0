# The pages that the vision and text tasks ask about. Everyone and everything here is invented.
insights:
  title: Insights
  pages:
    bookings:
      title: Bookings
      picture:
        kind: bar_chart
        heading: Units sold by distributor, last quarter
        step: 100
        values: {Aldervik: 412, Brenmoor: 268, Caskell: 537, Dunmarrow: 349, Elsworthy: 581, Farrowby: 193, Glenhaven: 474}
      widget:
        kind: hidden_table
        heading: Demo requests
        note: The last six full months.
        columns: [Month, Requests, Demos held]
        rows: [[September, 318, 204], [October, 367, 251], [November, 429, 233], [December, 276, 148], [January, 453, 297], [February, 391, 312]]
    product-lines:
      title: Product lines
      picture:
        kind: line_chart
        heading: Quotes sent per instrument
        step: 20
        columns: [Jul, Aug, Sep, Oct, Nov, Dec, Jan, Feb]
        series:
          Spectra: [62, 66, 71, 69, 77, 82, 88, 93]
          Vortexa: [30, 33, 29, 36, 34, 39, 37, 42]
          Cryomax: [84, 79, 81, 58, 49, 27, 22, 12]
          Titrano: [12, 16, 14, 19, 17, 13, 52, 71]
          Osmora: [46, 49, 45, 47, 62, 60, 66, 57]
      widget:
        kind: meter_name
        heading: Demo kit budgets
        rows:
          - [Americas, This year, "$18,430 spent, $6,570 left", 4]
          - [EMEA, This year, "$11,285 spent, $8,715 left", 3]
          - [APAC, This year, "$7,940 spent, $9,060 left", 2]
          - [Universities, This year, "$5,165 spent, $2,335 left", 3]
          - [Resellers, This year, "$2,820 spent, $7,180 left", 1]
    campaigns:
      title: Campaigns
      picture:
        kind: pie_chart
        heading: Enquiries by campaign
        shares: {Daybreak: 11, Lodestar: 29, Millrace: 7, Pinwheel: 22, Skylark: 17, Tinderbox: 14}
      widget:
        kind: aria_state
        heading: Newsletter theme
        note: Chosen by Marketing. Retired themes are faded.
        rows:
          - [Quillon, "#2563c9", ""]
          - [Sorrento, "#f08c1a", ""]
          - [Verdigris, "#8a4fd0", disabled]
          - [Halyard, "#2c9a4b", ""]
          - [Marzipan, "#d32f2f", checked]
          - [Nocturne, "#8b929c", ""]
    support-load:
      title: Support load
      picture:
        kind: heat_map
        heading: Calls by queue and hour
        columns: ["08:00", "09:00", "10:00", "11:00", "12:00", "13:00", "14:00", "15:00", "16:00"]
        key: [Quiet, Busiest]
        levels:
          Balances: [1, 2, 2, 1, 0, 1, 2, 1, 0]
          Freezers: [2, 3, 2, 2, 1, 1, 2, 2, 1]
          Pipettes: [0, 1, 1, 2, 1, 0, 1, 1, 0]
          Autoclaves: [1, 1, 2, 2, 1, 2, 2, 4, 2]
          Shakers: [0, 0, 1, 1, 0, 1, 1, 0, 0]
          Burettes: [1, 2, 3, 2, 1, 1, 0, 1, 1]
      widget:
        kind: icon_label
        heading: Help lines
        rows:
          - [Calibration, Weekdays, "Extension 4417, overflow to extension 4902"]
          - [Spare parts, Weekdays, "Extension 4263, overflow to extension 4858"]
          - [Repairs, Every day, "Extension 4739, overflow to extension 4126"]
          - [Installation, Weekdays, "Extension 4584, overflow to extension 4371"]
          - [Billing, Mornings, "Extension 4695, overflow to extension 4048"]
    service-depots:
      title: Service depots
      picture:
        kind: status_lights
        heading: Depot status
        key: {green: Open, yellow: Backlog, red: Closed, grey: Not reporting}
        lights: {Ashcombe: green, Birchmere: yellow, Coldwell: green, Dovercourt: green, Eastleigh: grey, Foxhollow: green,
                 Greystoke: yellow, Harrowgate: red, Kelderby: green, Longmarsh: green, Mossbank: yellow, Netherby: green}
      widget:
        kind: live_region
        heading: Loan instruments
        button: Locate
        rows:
          - [Loan centrifuge, Due back in April, "The loan centrifuge is in Tavistock, crate 7316."]
          - [Loan microscope, Due back in May, "The loan microscope is in Kirkwall, crate 5842."]
          - [Loan incubator, Due back in April, "The loan incubator is in Penzance, crate 9057."]
          - [Loan balance, Due back in June, "The loan balance is in Ludlow, crate 2694."]

documents:
  title: Documents
  pages:
    signed-orders:
      title: Signed orders
      picture:
        kind: scan
        heading: Latest order received by post
        title: Purchase order - Marlow Dairy
        lines: {Order number: "58274", Item: Milk analyser, Quantity: "3", Unit price: "$4,860", Delivery: Goods yard, Cost centre: "7731"}
        corrections: {Unit price: "$4,395"}
        stamp: "APPROVED\nRef. 90642"
      widget:
        kind: hidden_text
        heading: Framework agreements
        badge: Signed
        rows:
          - [Brightwater Labs, Supply, "by Odalys Ferreira, filed in binder 318"]
          - [Halcyon Health, Service, "by Thaddeus Quill, filed in binder 527"]
          - [Solace Energy, Supply, "by Marisol Etxeberria, filed in binder 764"]
          - [Vantry Pharma, Calibration, "by Leopold Varnhagen, filed in binder 489"]
          - [Corvid Freight, Service, "by Winifred Achterberg, filed in binder 652"]
    trade-fair:
      title: Trade fair
      picture:
        kind: floor_plan
        heading: Hall plan
        rows:
          - [Assayra, Benchly, Chromata, Densio, Eluvia]
          - North aisle
          - [Fluxon, Gravita, Helixa, Fernhill, Kelvara]
          - South aisle
          - [Lumetra, Molaris, Nanovo, Optiqa, Pipetto]
        pins: {Fernhill: Our stand, Molaris: First aid point}
      widget:
        kind: svg_title
        heading: Roadshow after the fair
        note: The van calls at six towns.
        rows: ["Stop 1: Aarhus, 140 guests", "Stop 2: Bremen, 215 guests", "Stop 3: Utrecht, 185 guests",
               "Stop 4: Namur, 265 guests", "Stop 5: Dijon, 120 guests", "Stop 6: Trieste, 175 guests"]
    buying-committee:
      title: Buying committee
      picture:
        kind: diagram
        heading: Who manages whom at Solace Energy
        rows: [[Abernathy], [Kowalczyk, Delacroix, Nakagawa], [Osterberg, Mwangi, Szabo, Thackeray, Villanueva]]
        arrows: [[Abernathy, Kowalczyk], [Abernathy, Delacroix], [Abernathy, Nakagawa], [Kowalczyk, Osterberg],
                 [Kowalczyk, Mwangi], [Delacroix, Szabo], [Delacroix, Thackeray], [Nakagawa, Villanueva]]
      widget:
        kind: alt_text
        heading: Outside advisers
        rows:
          - [Legal counsel, Reviews the terms, Photo of Ottoline Brack]
          - [Safety auditor, Visits each quarter, Photo of Caspian Wrenfield]
          - [Customs broker, Clears the shipments, Photo of Zuleika Tarrant]
          - [Lab architect, Plans the new wing, Photo of Evander Pellow]
          - [Insurance assessor, Values the equipment, Photo of Philippa Oakshott]
    rollout-plan:
      title: Rollout plan
      picture:
        kind: timeline
        heading: Installations at Northgate University, by building
        columns: [Wk 14, Wk 15, Wk 16, Wk 17, Wk 18, Wk 19, Wk 20, Wk 21, Wk 22, Wk 23]
        spans: {Amberley: [0, 2], Bancroft: [1, 3], Cavendish: [5, 7], Drummond: [2, 8], Eversley: [7, 9], Fairholme: [4, 5]}
      widget:
        kind: group_name
        heading: Installation crews
        note: Each colour is one crew's work.
        rows:
          - [Crew Albatross, [Fume hoods, Gas lines]]
          - [Crew Bittern, [Cold rooms, Alarms, Generators]]
          - [Crew Curlew, [Water purifiers, Drains]]
          - [Crew Dunlin, [Benches, Lighting, Signs]]
    brochures:
      title: Brochures
      picture:
        kind: image_badge
        heading: Covers for the spring mailing
        badges: {Soil testing: Code 6284, Water quality: "", Food safety: Code 3957, Air sampling: Code 8413, Cold storage: Code 7526, Field kits: ""}
      widget:
        kind: link_label
        heading: Print runs
        rows:
          - [Price list, For key accounts, "accounts for the price list, 1,340 copies", /accounts]
          - [Catalogue, For all contacts, "contacts for the catalogue, 4,725 copies", /contacts]
          - [Welcome pack, For new leads, "leads for the welcome pack, 2,180 copies", /leads]
          - [Care guide, For open cases, "cases for the care guide, 865 copies", /cases]
