# The pages that the vision and text tasks ask about. Everyone and everything here is invented.
insights:
  title: Insights
  pages:
    traffic:
      title: Traffic
      picture:
        kind: bar_chart
        heading: Visitors sent by partner sites in February
        step: 1000
        values: {Cairnlog: 2340, Fellnotes: 3815, Hutfinder: 1275, Mapwise: 4630, Peakbag: 2960, Stilepost: 845, Trailmix: 3420}
      widget:
        kind: hidden_table
        heading: Baskets
        note: The last six weeks.
        columns: [Week, Started, Abandoned]
        rows: [[Week 6, 1284, 537], [Week 7, 1461, 612], [Week 8, 1739, 845], [Week 9, 1356, 498], [Week 10, 1893, 726], [Week 11, 1628, 583]]
    couriers:
      title: Couriers
      picture:
        kind: line_chart
        heading: Late parcels per courier
        step: 10
        columns: [Aug, Sep, Oct, Nov, Dec, Jan, Feb]
        series:
          Dashwell: [22, 25, 24, 31, 56, 33, 27]
          Hareline: [41, 38, 43, 40, 46, 42, 44]
          Packhorse: [5, 7, 6, 9, 14, 8, 11]
          Relayo: [33, 31, 17, 15, 24, 14, 3]
          Swiftlet: [12, 15, 30, 22, 35, 50, 57]
      widget:
        kind: live_region
        heading: Collections today
        button: Track
        rows:
          - [Morning van, Small parcels, "The morning van is at Staveley with 146 parcels."]
          - [Noon van, Small parcels, "The noon van is at Troutbeck with 283 parcels."]
          - [Pallet lorry, Tents and furniture, "The pallet lorry is at Shap with 117 parcels."]
          - [Evening van, Next-day orders, "The evening van is at Coniston with 359 parcels."]
    survey:
      title: Shopper survey
      picture:
        kind: pie_chart
        heading: What our shoppers do most
        shares: {Rambling: 19, Scrambling: 12, Birding: 27, Bouldering: 6, Foraging: 21, Paddling: 15}
      widget:
        kind: alt_text
        heading: Prize draw winners
        rows:
          - [First prize, A tent, Photo of Henrietta Scaife]
          - [Second prize, A rain jacket, Photo of Ignatius Bellamy]
          - [Third prize, A stove, Photo of Morwenna Tregear]
          - [Fourth prize, A lantern, Photo of Fitzroy Ogilvie]
          - [Fifth prize, A flask, Photo of Araminta Coldwell]
    storefront:
      title: Storefront
      picture:
        kind: image_badge
        heading: Banners for the spring sale
        badges: {Lakeside: 12% off, Moorland: 35% off, Coastal: "", Woodland: 18% off, Highland: 27% off, Riverbank: Sold out}
      widget:
        kind: aria_state
        heading: Gift wrap
        note: The storefront's default paper is selected. Papers that have run out are faded.
        rows:
          - [Bracken, "#2563c9", ""]
          - [Campion, "#2c9a4b", disabled]
          - [Foxglove, "#f08c1a", ""]
          - [Harebell, "#d32f2f", ""]
          - [Saxifrage, "#8a4fd0", checked]
          - [Tormentil, "#8b929c", ""]
    range-planning:
      title: Range planning
      picture:
        kind: whiteboard
        heading: Ideas for autumn, with a dot for each vote
        notes: [[Hammocks, blue, 3], [Ponchos, yellow, 5], [Crampons, green, 2], [Dog coats, yellow, 1],
                [Snowshoes, pink, 4], [Tarps, blue, 6], [Binoculars, yellow, 8], [Sit mats, pink, 2]]
      widget:
        kind: meter_name
        heading: Buying budgets
        rows:
          - [Footwear, Autumn season, "$23,640 committed, $6,360 left", 4]
          - [Shelters, Autumn season, "$14,275 committed, $10,725 left", 3]
          - [Cooking, Autumn season, "$4,910 committed, $7,090 left", 2]
          - [Navigation, Autumn season, "$3,485 committed, $1,515 left", 3]

warehouse:
  title: Warehouse
  pages:
    goods-in:
      title: Goods in
      picture:
        kind: scan
        heading: Latest delivery note
        title: Delivery note - Longstride Supply
        lines: {Note number: "64918", Vehicle: Curtain lorry, Pallets: "7", Cartons: "264", Gross weight: "1,870 kg", Trailer seal: "35207"}
        corrections: {Cartons: "246"}
        stamp: "RECEIVED\nDock pass 8352"
      widget:
        kind: hidden_text
        heading: Pallets on hold
        badge: Held
        rows:
          - [Tent poles, Bent in transit, "by Gwendolyn Askew, claim 40726"]
          - [Gas canisters, Papers missing, "by Horatio Birkett, claim 58139"]
          - [Wool hats, Wrong labels, "by Clementine Rigg, claim 27485"]
          - [Map cases, Wet cartons, "by Septimus Dacre, claim 93614"]
    layout:
      title: Floor layout
      picture:
        kind: floor_plan
        heading: Storage bays
        rows:
          - [Scafell, Skiddaw, Bowfell, Pillar, Catbells]
          - Picking aisle
          - [Fairfield, Glaramara, Haystacks, Blencathra, Wetherlam]
          - Forklift aisle
          - [Yewbarrow, Grasmoor, Loughrigg, Harter, Latrigg]
        pins: {Blencathra: Fire extinguisher, Grasmoor: Charging point, Skiddaw: Spill kit}
      widget:
        kind: group_name
        heading: Picking zones
        note: One picker covers each colour.
        rows:
          - [Zone Kestrel, [Boots, Insoles, Laces]]
          - [Zone Merlin, [Sleeping bags, Pillows]]
          - [Zone Osprey, [Compasses, Whistles, Maps]]
          - [Zone Goshawk, [Fuel, Matches]]
    packing:
      title: Packing
      picture:
        kind: status_lights
        heading: Label printers
        key: {green: Ready, yellow: Low on labels, red: Jammed, grey: Switched off}
        lights: {Aire: green, Brathay: green, Caldew: grey, Duddon: green, Eamont: green, Greta: grey,
                 Kent: green, Lowther: yellow, Mint: green, Rothay: red, Sprint: green, Wenning: green}
      widget:
        kind: icon_label
        heading: Box sizes
        rows:
          - [Letter box, For socks and maps, "Holds up to 750 g, reorder number 51873"]
          - [Shoe box, For boots, "Holds up to 3,200 g, reorder number 46209"]
          - [Long tube, For poles, "Holds up to 2,400 g, reorder number 78354"]
          - [Large carton, For tents, "Holds up to 14,500 g, reorder number 62941"]
    shifts:
      title: Shifts
      picture:
        kind: timeline
        heading: Agency staff today
        columns: ["07:00", "08:00", "09:00", "10:00", "11:00", "12:00", "13:00", "14:00", "15:00", "16:00"]
        spans: {Anselm: [1, 5], Bronwen: [2, 7], Cormac: [4, 8], Dagny: [0, 3], Eamon: [6, 9], Freydis: [3, 6]}
      widget:
        kind: link_label
        heading: Work queues
        rows:
          - [Picking, Oldest first, "orders to pick, batch 30582", /orders]
          - [Inspection, Oldest first, "returns to inspect, batch 47169", /returns]
          - [Counting, By bay, "stock to count, batch 68243", /stock]
          - [Receiving, By due date, "purchase orders to receive, batch 15937", /purchases]
    parcel-flow:
      title: Parcel flow
      picture:
        kind: diagram
        heading: From chute to belt to door
        rows: [[Chute Ash, Chute Elm, Chute Oak, Chute Yew], [Belt 317, Belt 542, Belt 689, Belt 874], [Door 128, Door 263, Door 495, Door 736]]
        arrows: [[Chute Ash, Belt 317], [Chute Elm, Belt 689], [Chute Oak, Belt 542], [Chute Yew, Belt 874],
                 [Belt 317, Door 263], [Belt 542, Door 128], [Belt 689, Door 736], [Belt 874, Door 495]]
      widget:
        kind: svg_title
        heading: Locker round
        note: Our own van fills six parcel lockers.
        rows: ["Stop 1: Arnside, 23 parcels", "Stop 2: Cartmel, 41 parcels", "Stop 3: Hawkshead, 36 parcels",
               "Stop 4: Glenridding, 58 parcels", "Stop 5: Threlkeld, 17 parcels", "Stop 6: Caldbeck, 29 parcels"]
