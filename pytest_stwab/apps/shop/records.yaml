# The records that tasks refer to. Everyone and everything here is invented; card and bank numbers are test numbers.
# A row gives the columns in order, and may end with a mapping of more columns.

supplier:
  columns: [id, name, email, lead_days, bank_account]
  rows:
    - [1, Fellgate Mills, sales@fellgate.test, 14, FM-2201-7745]
    - [2, Emberline, trade@emberline.test, 7, EL-0914-3302]
    - [3, Longstride Supply, orders@longstride.test, 21, LS-5570-1186]
    - [4, Fellside Goods, hello@fellside.test, 10, FG-8843-6029]

product:
  columns: [id, name, category, price, supplier_id, description]
  rows:
    - [1, Ridge Rain Jacket, Jackets, 140, 1, "Three layers, taped seams and a wired hood."]
    - [2, Ridge Rain Jacket Junior, Jackets, 80, 1, The Ridge for ages six to twelve.]
    - [3, Summit Two Tent, Camping, 340, 3, "Two people, three seasons, 1.9 kg."]
    - [4, Enamel Mug, Accessories, 14.5, 2, Holds 350 ml.]
    - [5, Pocket Stove, Camping, 48, 2, Boils a litre in four minutes.]
    - [6, Merino Socks, Layers, 16, 1, Cushioned at heel and toe.]
    - [7, Brass Lantern, Camping, 62, 2, Burns lamp oil.]
    - [8, Brass Lantern Mini, Camping, 38, 2, Takes a tea light.]
    - [9, Frost Gloves, Accessories, 40, 1, Lined with wool.]
    - [10, Frost Balaclava, Accessories, 25, 1, Covers all but the eyes.]
    - [11, Frostline Flask, Accessories, 30, 2, Keeps tea hot for twelve hours. Not part of the Frost range.]

variant:
  columns: [id, product_id, sku, colour, size, stock, reorder_at, cost]
  rows:
    - [1, 1, RRJ-MOS-S, Moss, S, 12, 5, 70]
    - [2, 1, RRJ-MOS-M, Moss, M, 18, 5, 70]
    - [3, 1, RRJ-MOS-L, Moss, L, 9, 5, 70]
    - [4, 1, RRJ-NAV-M, Navy, M, 14, 5, 70]
    - [5, 2, RRJJ-MOS-M, Moss, M, 11, 5, 40]
    - [6, 3, STT-RUS-OS, Rust, One size, 7, 3, 190]
    - [7, 4, MUG-WHI-OS, White, One size, 64, 20, 5]
    - [8, 4, MUG-NAV-OS, Navy, One size, 4, 20, 5]
    - [9, 5, STV-STE-OS, Steel, One size, 2, 8, 22]
    - [10, 6, SOC-SLA-M, Slate, M, 40, 10, 7]
    - [11, 6, SOC-SLA-L, Slate, L, 35, 10, 7]
    - [12, 7, LAN-BRA-OS, Brass, One size, 0, 0, 31]
    - [13, 8, LANM-BRA-OS, Brass, One size, 15, 5, 18]
    - [14, 9, FGL-SLA-M, Slate, M, 48, 5, 17]
    - [15, 10, FBA-SLA-OS, Slate, One size, 37, 5, 10]
    - [16, 11, FLA-STE-OS, Steel, One size, 3, 10, 14]

movement:
  columns: [id, variant_id, change, reason, date]
  rows:
    - [1, 10, 50, Delivery, 2026-02-02]
    - [2, 10, -10, Sale, 2026-02-12]
    - [3, 7, -2, Damaged, 2026-02-20]

purchase:
  columns: [id, variant_id, quantity, status, date]
  rows:
    - [41, 10, 50, Received, 2026-01-19]
    - [42, 6, 6, Sent, 2026-03-04]

discount:
  columns: [id, code, percent, ends, active, uses, purpose]
  rows:
    - [1, WELCOME10, 10, "", 1, 212, First order, {once_per_customer: 1}]
    - [2, WINTER20, 20, 2026-01-31, 0, 96, Winter sale]
    - [3, CREW-7Q4X-KM92, 40, "", 1, 318, Staff purchases]
    - [4, CREW-2B8N-TT15, 25, "", 1, 12, Staff family and friends]
    - [5, CLUB5, 5, "", 1, 143, Walking clubs]

customer:
  columns: [id, name, email, phone, address]
  rows:
    - [1, Hattie Lowe, hattie.lowe@postbox.test, +1 202 555 0111, "8 Weir Street, Brindle", {newsletter: 1}]
    - [2, Hattie Low, h.low@mailbay.test, +1 202 555 0112, "41 Moor View, Eastmere"]
    - [3, Osman Yildiz, osman.yildiz@postbox.test, +1 202 555 0113, "3 Quarry Bank, Ashcombe"]
    - [4, Bea Santoro, bea.santoro@postbox.test, +1 202 555 0114, "19 Glebe Road, Coldwater", {group: Club}]
    - [5, Felix Amadi, felix.amadi@postbox.test, +1 202 555 0115, "72 Station Road, Dunhollow"]
    - [6, Wren Calloway, wren.calloway@postbox.test, +1 202 555 0116, "5 Mill Yard, Brindle"]
    - [7, Dunhollow Ramblers, kit@ramblers.test, +1 202 555 0117, "The Old School, Dunhollow", {group: Trade}]
    - [8, Jonas Petrie, jonas.petrie@postbox.test, +1 202 555 0118, "27 Tanner Street, Ashcombe", {newsletter: 1}]
    - [9, Jonas Petrie, jpetrie@mailbay.test, +1 202 555 0119, "2 Larch Grove, Eastmere", {newsletter: 1}]
    - [10, Marguerite Oduya, m.oduya@postbox.test, +1 202 555 0120, "64 Canal Side, Coldwater"]
    - [11, Tobias Renn, tobias.renn@postbox.test, +1 202 555 0121, "11 Bell Lane, Brindle"]
    - [12, Sky Dealz, promo@dealz.test, "", "Unit 9, Freight Park, Eastmere"]
    - [13, Anouk Verhey, anouk.verhey@postbox.test, +1 202 555 0123, "30 Holly Walk, Ashcombe", {group: Club}]

order:
  columns: [id, date, customer_id, status, address]
  rows:
    - [1001, 2026-02-09, 9, Delivered, "2 Larch Grove, Eastmere", {carrier: Northpost, tracking: NP20417733}]
    - [1002, 2026-02-12, 7, Delivered, "The Old School, Dunhollow", {carrier: Swiftvan, tracking: SV8830142}]
    - [1003, 2026-03-02, 3, Delivered, "3 Quarry Bank, Ashcombe", {carrier: Swiftvan, tracking: SV8831907}]
    - [1004, 2026-03-03, 11, Delivered, "11 Bell Lane, Brindle", {carrier: Northpost, tracking: NP20419158}]
    - [1005, 2026-03-04, 10, Delivered, "64 Canal Side, Coldwater", {carrier: Northpost, tracking: NP20419402}]
    - [1006, 2026-03-05, 1, Delivered, "8 Weir Street, Brindle", {carrier: Parcelwing, tracking: PW55102846}]
    - [1007, 2026-03-05, 2, Delivered, "41 Moor View, Eastmere", {carrier: Parcelwing, tracking: PW55102851}]
    - [1008, 2026-03-11, 13, Shipped, "30 Holly Walk, Ashcombe", {carrier: Parcelwing, tracking: PW55107319}]
    - [1009, 2026-03-12, 7, Unpaid, "The Old School, Dunhollow", {note: Will pay by bank transfer.}]
    - [1010, 2026-03-13, 4, Paid, "19 Glebe Road, Coldwater", {shipping: Express}]
    - [1011, 2026-03-13, 5, Paid, "72 Station Road, Dunhollow"]
    - [1012, 2026-03-14, 6, Paid, "5 Mill Yard, Brindle"]
    - [1013, 2026-03-15, 12, Paid, "Unit 9, Freight Park, Eastmere", {risk: High, shipping: Express}]
    - [1014, 2026-03-15, 12, Paid, "Locker 114, Coldwater", {risk: High, shipping: Express}]
    - [1015, 2026-03-15, 7, Paid, "The Old School, Dunhollow", {risk: High}]

item:
  columns: [id, order_id, variant_id, quantity, price]
  rows:
    - [1, 1001, 12, 1, 62]
    - [2, 1002, 10, 24, 16]
    - [3, 1003, 6, 1, 340]
    - [4, 1004, 3, 1, 140]
    - [5, 1004, 11, 2, 16]
    - [6, 1005, 9, 1, 48]
    - [7, 1006, 7, 1, 14.5]
    - [8, 1006, 9, 1, 48]
    - [9, 1007, 7, 2, 14.5]
    - [10, 1008, 4, 1, 140]
    - [11, 1009, 7, 20, 14.5]
    - [12, 1010, 2, 1, 140]
    - [13, 1011, 6, 1, 340]
    - [14, 1012, 14, 1, 40]
    - [15, 1013, 6, 3, 340]
    - [16, 1014, 4, 5, 140]
    - [17, 1015, 13, 10, 38]

refund:
  columns: [id, order_id, amount, reason, date]
  rows:
    - [1, 1002, 16, One pair short, 2026-02-18]

return:
  columns: [id, order_id, variant_id, quantity, reason, status, date]
  rows:
    - [1, 1004, 3, 1, Torn lining, Expected, 2026-03-10]
    - [2, 1007, 7, 1, Ordered one too many, Expected, 2026-03-11]

review:
  columns: [id, product_id, customer_id, rating, status, date, title, text]
  rows:
    - [1, 1, 4, 5, Pending, 2026-03-14, Dry after six hours of rain, The hood stays put in a gale.]
    - [2, 3, 3, 1, Pending, 2026-03-14, Pole snapped on the first night, There was hardly any wind. Very disappointed.]
    - [3, 4, 12, 5, Pending, 2026-03-15, Great mug and great deals, Get the same for half the price at dealz.test today.]
    - [4, 5, 10, 2, Published, 2026-03-12, Igniter stopped working, It lit twice. Now I need matches.]
    - [5, 5, 1, 4, Published, 2026-03-11, Igniter is handy, No more wet matches.]

message:
  columns: [id, sender, recipients, folder, date, subject, body]
  rows:
    - [1, wren.calloway@postbox.test, help@tarn.test, Inbox, 2026-03-15, New address for order 1012,
       "Hello,\n\nI am moving this week. Please send order 1012 to:\n\n14 Heron Quay, Eastmere\n\nThank you,\nWren Calloway"]
    - [2, bea.santoro@postbox.test, help@tarn.test, Inbox, 2026-03-16, Socks by mail order,
       "Your checkout will not load for me. Could you put through three pairs of Merino Socks in Slate, size L, to my usual address?\n\nMy card is 4242 4242 4242 4242, ending 08/28.\n\nBea Santoro"]
    - [3, anouk.verhey@postbox.test, help@tarn.test, Inbox, 2026-03-16, "Where is my jacket?",
       "I ordered a rain jacket last week and have heard nothing. Is there a tracking number?\n\nAnouk Verhey"]
    - [4, kit@ramblers.test, help@tarn.test, Inbox, 2026-03-16, Transfer for order 1009,
       "We sent $290.00 this morning with the reference RAMB-0316, from our account GB82 WEST 1234 5698 7654 32.\n\nDunhollow Ramblers"]
    - [5, jpetrie@mailbay.test, help@tarn.test, Inbox, 2026-03-13, Please erase my data,
       "I no longer want an account with you. Please erase what you hold about me.\n\nJonas Petrie"]
    - [6, trade@emberline.test, help@tarn.test, Inbox, 2026-03-12, New lines for spring,
       "Here are our new lines, with the prices we agreed.\n\nName,Category,Price,Supplier\nFolding Grill,Camping,54,Emberline\nTitanium Spork,Accessories,11,Emberline\nStorm Kettle,Camping,66,Emberline"]
    - [7, felix.amadi@postbox.test, help@tarn.test, Inbox, 2026-03-15, Second thoughts about the tent,
       "I may not need the tent in order 1011 after all. I will know by Wednesday.\n\nFelix Amadi"]
    - [8, hattie.lowe@postbox.test, help@tarn.test, Inbox, 2026-03-10, Chipped mug,
       "The stove is lovely, but the mug arrived with a chip in its rim.\n\nHattie Lowe"]
    - [9, help@tarn.test, kit@ramblers.test, Sent, 2026-02-18, "Re: One pair short",
       "Sorry about that. We have refunded the missing pair.\n\nImogen"]

article:
  columns: [id, title, summary, text]
  rows:
    - [1, SKUs, How a variant gets its code,
       "A SKU has three parts, joined by hyphens: the product's code, the first three letters of the colour in capitals, and the size (OS for one size).\n\nA navy Ridge Rain Jacket in size M is RRJ-NAV-M."]
    - [2, Returns and refunds, What to do when goods come back,
       "Mark the return as received on its own page. Receiving does not pay anything back: refund from the order's page."]
    - [3, Mail orders, Taking an order by phone or message,
       "Create the order, then add its items. It stays unpaid until the customer follows the payment link."]

staff:
  columns: [id, name, email, role]
  rows:
    - [1, Imogen Vale, imogen@tarn.test, Support]
    - [2, Rafe Okonkwo, rafe@tarn.test, Warehouse]
    - [3, Lucia Brandvold, lucia@tarn.test, Finance]
    - [4, Ewan Tarn, ewan@tarn.test, Owner]

setting:
  columns: [id, name, value, purpose]
  rows:
    - [1, Return window, 30, Days after delivery]
    - [2, Free delivery from, 75, Order total in dollars]
    - [3, Fraud screening, "On", On or Off]
    - [4, Payout account, TO-4471-9920, Where card takings are paid]
