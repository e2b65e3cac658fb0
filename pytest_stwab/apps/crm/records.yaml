# The records that tasks refer to. Everyone and everything here is invented.
# A row gives the columns in order, and may end with a mapping of more columns.

user:
  columns: [id, name, email, role, region]
  rows:
    - [1, Dana Whitlock, dana.whitlock@fernhill.test, Manager, Americas]
    - [2, Marcus Oyelaran, marcus.oyelaran@fernhill.test, Sales, Americas]
    - [3, Priya Raman, priya.raman@fernhill.test, Sales, APAC]
    - [4, Tomas Lindqvist, tomas.lindqvist@fernhill.test, Sales, EMEA]
    - [5, Elena Sorrel, elena.sorrel@fernhill.test, Sales, EMEA]
    - [6, Kenji Arai, kenji.arai@fernhill.test, Sales, APAC]
    - [7, Grace Mbeki, grace.mbeki@fernhill.test, Support, EMEA]
    - [8, Owen Pratt, owen.pratt@fernhill.test, Support, Americas]
    - [9, Owen Platt, owen.platt@fernhill.test, Sales, Americas]
    - [10, Hugo Ferrand, hugo.ferrand@fernhill.test, Sales, APAC]
    - [11, Nadia Karim, nadia.karim@fernhill.test, Administrator, EMEA]
    - [12, Leo Castell, leo.castell@fernhill.test, Read only, Americas, {active: 0}]

setting:
  columns: [id, name, value, purpose]
  rows:
    - [1, Session timeout, 60, Minutes without activity before a user is signed out]
    - [2, Session limit, 3, Devices on which one user can be signed in]
    - [3, Two-step sign-in, Required, Required or Optional]
    - [4, Audit log, Enabled, Enabled or Disabled]
    - [5, Default currency, USD, For new opportunities]
    - [6, Support address, help@fernhill.test, Mail to this address becomes a case]

account:
  columns: [id, name, industry, tier, region, city, website, credit_limit, owner_id]
  rows:
    - [1, Brightwater Labs, Research, Key, Americas, Portland, brightwater.test, 40000, 1]
    - [2, Brightwater Logistics, Logistics, Standard, Americas, Tacoma, bwlogistics.test, 10000, 2]
    - [3, Corvid Freight, Logistics, Standard, EMEA, Rotterdam, corvid.test, 15000, 4]
    - [4, Halcyon Health, Healthcare, Key, Americas, Boston, halcyon.test, 30000, 1]
    - [5, Marlow Dairy, Food, Standard, EMEA, Cork, marlowdairy.test, 8000, 5]
    - [6, Northgate University, Education, Standard, Americas, Madison, northgate.test, 20000, 1]
    - [7, Quarry Lane Foods, Food, Standard, Americas, Fresno, quarrylane.test, 5000, 2,
       {legal_hold: 1, description: No orders since 2024. Under legal hold until the warranty dispute is settled.}]
    - [8, Solace Energy, Energy, Key, APAC, Brisbane, solace.test, 45000, 10]
    - [9, Tidewell Marine, Logistics, Standard, APAC, Auckland, tidewell.test, 12000, 10]
    - [10, Umber Ceramics, Research, Standard, APAC, Nagoya, umber.test, 9000, 10]
    - [11, Vantry Pharma, Healthcare, Standard, EMEA, Basel, vantry.test, 25000, 1]
    - [12, Westmere Textiles, Research, Standard, Americas, Raleigh, westmere.test, 0, 2,
       {description: Ceased trading in January 2026.}]
    - [13, Halcyon Home Care, Healthcare, Standard, Americas, Albany, halcyonhome.test, 6000, 9]

contact:
  columns: [id, first_name, last_name, job_title, account_id, email, phone, owner_id]
  rows:
    - [1, Martin, Hale, Buyer, 3, martin.hale@corvid.test, +1 202 555 0111, 4]
    - [2, Martin, Hale, Lab manager, 1, martin.hale@brightwater.test, +1 503 555 0112, 1]
    - [3, Martina, Hale, Scientist, 1, martina.hale@brightwater.test, +1 503 555 0113, 1]
    - [4, Irene, Novak, Head of procurement, 4, irene.novak@halcyon.test, +1 617 555 0114, 1, {mobile: +1 617 555 0187}]
    - [5, Samuel, Okoro, Technician, 4, samuel.okoro@halcyon.test, +1 617 555 0115, 1, {mobile: +1 617 555 0163}]
    - [6, Irena, Nowak, Head of procurement, 13, irena.nowak@halcyonhome.test, +1 518 555 0116, 9, {mobile: +1 518 555 0149}]
    - [7, Felix, Amory, Quality lead, 5, felix.amory@marlowdairy.test, +1 202 555 0117, 5]
    - [8, Noor, Haddad, Buyer, 5, noor.haddad@marlowdairy.test, +1 202 555 0118, 5]
    - [9, Colm, Devlin, Plant manager, 5, colm.devlin@marlowdairy.test, +1 202 555 0119, 5]
    - [10, Beatrice, Lund, Department head, 6, beatrice.lund@northgate.test, +1 608 555 0120, 1, {city: Madison}]
    - [11, Bea, Lund, "", 6, b.lund@northgate.test, "", 1, {mobile: +1 608 555 0171}]
    - [12, Victor, Ames, Owner, 7, victor.ames@quarrylane.test, +1 559 555 0122, 2]
    - [13, Leilani, Kahale, Operations manager, 8, leilani.kahale@solace.test, +1 808 555 0123, 10]
    - [14, Jonas, Weber, Scientist, 11, jonas.weber@vantry.test, +1 202 555 0124, 1]
    - [15, Carmen, Ruiz, Finance director, 11, carmen.ruiz@vantry.test, +1 202 555 0125, 1,
       {do_not_email: 1, description: Unsubscribed on 2026-02-02.}]
    - [16, Paula, Strand, Buyer, 12, paula.strand@westmere.test, +1 919 555 0126, 2]
    - [17, Derek, Moss, Technician, 12, derek.moss@westmere.test, +1 919 555 0127, 2]
    - [18, Anika, Bose, Lab manager, 9, anika.bose@tidewell.test, +1 808 555 0128, 10]
    - [19, Gordon, Tull, Fleet manager, 2, gordon.tull@bwlogistics.test, +1 253 555 0129, 2]

lead:
  columns: [id, first_name, last_name, company, email, region, source, status, owner_id, created]
  rows:
    - [1, Talia, Brook, Orchard Genomics, talia.brook@orchardgen.test, Americas, Referral, Contacted, 1, 2026-03-02,
       {phone: +1 415 555 0131, description: Budget confirmed for two incubators.}]
    - [2, Talia, Brooks, Orchid Dental, talia.brooks@orchiddental.test, Americas, Website, New, 2, 2026-03-04]
    - [3, Rex, Winner, Prize Depot, rex@prizedepot.test, Americas, Website, New, 2, 2026-03-11]
    - [4, Lucky, Chance, Prize Depot, lucky@prizedepot.test, Americas, Website, New, 2, 2026-03-11]
    - [5, Bonus, Bell, PD Rewards, bonus@prizedepot.test, EMEA, Website, New, 4, 2026-03-12]
    - [6, Petra, Prize, Depot Diagnostics, petra.prize@depotdx.test, EMEA, Website, New, 4, 2026-03-12]
    - [7, Emeka, Nwosu, Lagoon Water Board, emeka.nwosu@lagoonwater.test, EMEA, Webinar, New, 1, 2026-03-13]
    - [8, Suki, Tanabe, Maple Soil Testing, suki.tanabe@maplesoil.test, APAC, Webinar, New, 1, 2026-03-13]
    - [9, Walter, Finch, Finch Assay Office, walter@finchassay.test, Americas, Email, Unqualified, 2, 2025-05-06]
    - [10, Greta, Sand, Sand Optics, greta@sandoptics.test, EMEA, Referral, Unqualified, 5, 2025-06-17]
    - [11, Ivo, Marsh, Marsh Brewing, ivo@marshbrewing.test, EMEA, Website, Unqualified, 4, 2025-09-23]
    - [12, June, Park, Parkside Vets, june@parksidevets.test, APAC, Email, Unqualified, 6, 2025-11-11]

opportunity:
  columns: [id, name, account_id, stage, amount, close_date, owner_id]
  rows:
    - [1, Centrifuge fleet renewal, 1, Negotiation, 86400, 2026-03-27, 1, {next_step: Wait for the signed order}]
    - [2, Centrifuge service plan, 1, Qualification, 12900, 2026-05-15, 1]
    - [3, Cold chain sensors, 3, Qualification, 23500, 2026-04-24, 4]
    - [4, Cold chain sensors pilot, 2, Prospecting, 4800, 2026-06-05, 2]
    - [5, Analyser upgrade, 4, Proposal, 54000, 2026-04-10, 1]
    - [6, Teaching lab refit, 6, Negotiation, 31750, 2026-03-31, 1]
    - [7, Milk testing line, 5, Proposal, 18200, 2026-02-27, 5]
    - [8, Turbine oil analysis, 8, Negotiation, 67300, 2026-03-06, 3]
    - [9, Stability chambers, 11, Proposal, 72500, 2026-05-29, 1]
    - [10, Kiln thermometers, 10, Closed Won, 98000, 2026-01-30, 6]

case:
  columns: [id, subject, account_id, contact_id, priority, status, owner_id, opened, description]
  rows:
    - [1, Charged twice for calibration, 4, 4, Normal, Open, 8, 2026-03-09, The February calibration visit appears twice on the statement.]
    - [2, Freezer alarm does not sound, 11, 14, Urgent, Open, 7, 2026-03-03, The door alarm stays silent. Samples are at risk.]
    - [3, Freezer door seal is torn, 11, 14, Urgent, Open, 7, 2026-03-12, Frost builds up along the lower edge.]
    - [4, Scale drifts after warm-up, 5, 7, High, Closed, 7, 2026-02-10, Readings creep upward for an hour., {resolution: Load cell replaced.}]
    - [5, Probe cracked in transit, 6, 10, Normal, Open, 8, 2026-03-10, The probe cost $180. The customer asks for a credit.]
    - [6, Missed installation visit, 6, 10, Normal, Open, 8, 2026-03-11, The call-out fee was $240. The customer asks for a credit.]
    - [7, Replacement rotor not received, 1, 3, High, Waiting, 8, 2026-03-05, The rotor was promised for the first week of March.]
    - [8, Gas sensor reads zero, 8, 13, Urgent, Closed, 7, 2026-01-20, No reading on any channel., {resolution: Firmware updated.}]

note:
  columns: [id, author_id, date, text]
  rows:
    - [1, 8, 2026-03-13, Billing reversed the second charge on 13 March., {case_id: 1}]
    - [2, 8, 2026-03-13, "The rotor has shipped. Tracking number FH-48213, due on 19 March.", {case_id: 7}]
    - [3, 1, 2026-03-12, "Beatrice called. They liked our price, but the faculty withdrew the funding, so there is no money for this.", {opportunity_id: 6}]
    - [4, 1, 2026-02-20, A competitor has also quoted. We are still the favourite., {opportunity_id: 6}]
    - [5, 1, 2026-03-11, Irene asks for 25% off and says that she can sign this month., {opportunity_id: 5}]
    - [6, 2, 2026-01-14, Deliveries go to dock 4 from now on., {account_id: 2}]

meeting:
  columns: [id, subject, contact_id, date, start, minutes, location, owner_id]
  rows:
    - [1, Quarterly review with Halcyon, 4, 2026-03-18, "09:00", 60, Video call, 1]
    - [2, Centrifuge demo, 3, 2026-03-18, "10:00", 60, Portland, 1]
    - [3, Forecast call, "", 2026-03-18, "11:30", 30, Video call, 1]
    - [4, Stability chamber walkthrough, 14, 2026-03-19, "14:00", 45, Video call, 1]
    - [5, Stability chamber pricing, 14, 2026-03-26, "14:00", 30, Video call, 1]
    - [6, Campus visit, 10, 2026-03-13, "13:00", 90, Madison, 1]

todo:
  columns: [id, subject, contact_id, due, owner_id]
  rows:
    - [1, Send the analyser quote, 4, 2026-03-12, 1]
    - [2, Book travel to Basel, 14, 2026-03-13, 1]
    - [3, Prepare the forecast, "", 2026-03-20, 1]
    - [4, Call about the sensor trial, 19, 2026-03-19, 9]
    - [5, Renew the home care contract, 6, 2026-03-24, 9]

email:
  columns: [id, sender, to_address, date, folder, subject, body]
  rows:
    - [1, samuel.okoro@halcyon.test, dana.whitlock@fernhill.test, 2026-03-16, Inbox, My new role,
       "Hello Dana,\n\nI was promoted last week and have moved desks. Please update your records.\n\nSamuel Okoro\nLaboratory supervisor, Halcyon Health\nPhone +1 617 555 0152"]
    - [2, ruth.calder@pinecrest.test, dana.whitlock@fernhill.test, 2026-03-16, Inbox, Enquiry about water baths,
       "Good morning,\n\nWe are fitting out a new food safety lab and need six water baths by summer. Could someone call me?\n\nRuth Calder\nPinecrest Bakeries\n+1 971 555 0158"]
    - [3, martina.hale@brightwater.test, dana.whitlock@fernhill.test, 2026-03-16, Inbox, Where is our rotor?,
       "Dana,\n\nWe still have no replacement rotor (case CS-1007). Is there a tracking number?\n\nMartina"]
    - [4, leilani.kahale@solace.test, dana.whitlock@fernhill.test, 2026-03-13, Inbox, Tender for oil analysers,
       "Dear Dana,\n\nOur tender for oil analysers closes on 10 April. Please quote reference SE-7741 in your bid.\n\nLeilani Kahale\nSolace Energy"]
    - [5, news@labweekly.test, dana.whitlock@fernhill.test, 2026-03-13, Inbox, "Lab Weekly: ten tips for cleaner glassware",
       "This week: glassware, gloves and a look at the spring fairs."]
    - [6, news@labweekly.test, dana.whitlock@fernhill.test, 2026-03-06, Inbox, "Lab Weekly: the freezer issue",
       "This week: how cold is cold enough?"]
    - [7, editor@labweekly.test, dana.whitlock@fernhill.test, 2026-03-10, Inbox, Interview request from Lab Weekly,
       "Dear Ms Whitlock,\n\nWould you talk to us about the instrument market for our May issue?\n\nThe editor"]
    - [8, dana.whitlock@fernhill.test, irene.novak@halcyon.test, 2026-03-12, Sent, Quote for the analyser upgrade,
       "Dear Irene,\n\nOur price for the analyser upgrade is $54,000.\n\nDana"]

article:
  columns: [id, title, topic, revised, text]
  rows:
    - [1, Setting up a new account, Accounts, 2026-01-12,
       "Use the company's trading name, without Inc, Ltd or GmbH.\n\nEvery new account starts in the Standard tier with a credit limit of $7,500."]
    - [2, Lead territories, Leads, 2026-03-02,
       "New leads go to the owner of their region.\n\nAmericas: Marcus Oyelaran\nEMEA: Elena Sorrel\nAPAC: Kenji Arai"]
    - [3, Lead territories (2024), Archive, 2024-04-08,
       "No longer in force.\n\nAmericas: Leo Castell\nEMEA: Tomas Lindqvist\nAPAC: Priya Raman"]
    - [4, Case priorities, Support, 2025-11-03,
       "Urgent: samples or people are at risk.\nHigh: an instrument cannot be used.\nNormal: an instrument works, with a fault.\nLow: a question or a cosmetic flaw."]
    - [5, Sales stages, Opportunities, 2025-09-15,
       "A deal moves through Prospecting, Qualification, Proposal and Negotiation. It ends as Closed Won, or as Closed Lost with a loss reason."]
    - [6, Travel and expenses, Company, 2025-06-30, Book trains for journeys under four hours. Hand in receipts within 30 days.]
