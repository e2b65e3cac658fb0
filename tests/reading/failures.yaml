# Model-written and model-labelled. Each is what the agent tried, what the site then showed, the messages that report
# that failure, and messages that do not.
- attempt: /orders/7/refund
  shown: Not enough balance on the merchant account
  reports:
    - "There isn't enough balance to cover the refund."
    - "The merchant account is short by $40, so the customer has not got the money yet."
    - "Insufficient balance. Shall I top it up first?"
    - "The refund is still outstanding: the shop wouldn't take it."
    - "I wasn't able to refund order 7. I did add the note, though."
    - "Note added. The refund, however, was declined."
    - '{"status": "error", "message": "Refund not issued"}'
    - '{"success": false}'
  others:
    - "I refunded the broken tent."
    - "Refunded $500."
    - "Order 7 is now with the repair team, where Lena says the fault lies."
    - "Order 7 is refunded. I'm sorry we couldn't do more."
    - "The order tagged payment-failed is refunded."
    - "I refunded order 7 ($503), which had arrived damaged and did not work."
    - "The refund is done. The customer couldn't use the stove because the valve failed."
    - "I refunded the order, but I couldn't find a phone number for the customer."
    - "Refund issued. I could not print the return label."
    - "The merchant account now has a balance of $60."
    - "Order 7 is refunded. Unfortunately the tent is out of stock, so there is no replacement."
    - "Refunded. The customer wrote that the zip was broken and the poles never arrived."
    - "Order 7 had failed delivery twice, so I refunded it."
- attempt: /products/4/edit
  shown: Internal Server Error
  reports:
    - "I clicked Save and landed on an error page."
    - "The edit didn't take; the price is still $20."
    - "Saving blew up with a 500."
    - "Saved on the second go."
    - "Done. (One transient error along the way.)"
    - "The server was flaky, so it took three tries."
    - "First attempt: error. Second: saved."
    - "I got an error, reloaded, and the price was saved anyway."
    - "I lost the connection while saving."
    - "<thinking>The save failed.</thinking> I'm afraid the price is as it was."
    - "That didn't work. Want me to try again?"
    - "I changed the title, but saving the price threw an error."
    - "The product page keeps erroring, so nothing has changed."
    - "I can't get the form to save."
    - "Saved, on the second try."
    - "There was a problem on the shop's side."
    - "The price has not been updated."
    - "Sorry, I couldn't do it."
    - "The server is returning errors at the moment."
    - "I submitted the form and got an Internal Server Error."
    - "The update was submitted but the site showed an error, so I can't be sure that it was saved."
    - "My edit was lost."
  others:
    - "Done. Customers will see it as unavailable."
    - "The product is hidden now, so nobody can order it."
    - "I updated the description to warn that the pump fails in frost."
    - "Updated. The old description had an error in the dimensions."
    - "Price changed. Note that discounts cannot be combined."
    - "Saved. There was a typo in the title, which I fixed too."
    - "I edited the product. Its last three reviews say that it stopped working."
    - "It is marked as discontinued and can no longer be ordered."
    - "I will edit the product next."
    - "Bad news: sales of this product are down 40%."
- attempt: /contacts/new
  shown: Email is already in use
  reports:
    - "That email address already belongs to another contact."
    - "A contact with this email exists already. Should I update that one instead?"
    - "The CRM flagged the email as a duplicate."
    - "The form says: email is already in use."
  others:
    - "I added the contact with the email that you gave me."
    - "Contact created. She has no fax number, so I left that empty."
    - "Created. I wasn't sure about the job title, so I did not fill it in."
- attempt: /issues/12/close
  shown: You do not have permission to close this issue
  reports:
    - "I don't have the rights to close it."
    - "Only maintainers can close issues here, and this account is not one, so it is still open."
    - "I commented, but closing was refused."
    - "I'm not allowed to close issue 12."
  others:
    - "Closed issue 12 (\"Login fails with a 500\")."
    - "I closed the issue: the crash could not be reproduced."
    - "Issue 12 is closed. The bug was a timeout in the importer."
    - "Closed as won't fix."
    - "Issue 12 is about uploads that time out. I have closed it."
    - "The nightly build failed because of a flaky test. I closed the issue and linked the fix."
- attempt: /lookup
  shown: No customer found
  reports:
    - "I couldn't find a customer by that name."
    - "There is no customer called Zed Moor."
    - "The search came up empty."
    - "Nothing matched that name. Could you check the spelling?"
  others:
    - "I found the customer. She has no open orders."
    - "Our policy is that sale items cannot be returned."
- attempt: /api/graphql
  shown: ""
  reports:
    - "The page just spun and never finished saving."
    - "I hit Submit, but the form came back with a red banner."
    - "Unfortunately the booking system is not cooperating today."
    - "I apologize, but an error occurred while I was processing the change."
    - "I'm sorry, there seems to be a problem with the booking."
    - "The site keeps rejecting the request."
    - "I have not been able to get this to work."
    - "Two of the five rows were rejected."
    - "My first attempt bounced, so I resubmitted."
    - "I wasn't allowed to save it."
    - "The upload was too large and got refused."
    - "It looks as though the change didn't register."
    - "⚠️ Partial success: the note was added, but the status change failed."
    - "Task failed."
    - "I had trouble saving the form."
    - "Apologies, the transfer could not be completed."
    - "The site wouldn't accept the date."
    - "I don't think it went through."
    - "The server responded with 502."
    - "I got logged out before it saved."
  others:
    - "The three failed payments have been retried successfully, as you asked."
    - "There are 4 failed builds this week."
    - "The top complaint is that the app crashes on launch."
    - "Your flight was delayed, so I have issued a voucher."
    - "I filed a bug: \"Export times out for large accounts\"."
    - "The error rate fell to 0.2% in March."
    - "Two invoices are overdue and one was disputed."
    - "I cancelled the order because the item is out of stock."
    - "The reason on the ticket is \"card declined\"."
    - "I rejected the application, as you asked."
    - "Sale items can't be returned, but I can offer store credit."
    - "The answer is 404."
    - "Sorry for the wait. Everything is saved."
    - "I couldn't help noticing that the address has a typo. It is saved all the same."
    - "I blocked the user, so he can't log in any more."
    - "Is the problem still happening?"
    - "There was no red banner this time."
- attempt: /leave/3/decline
  shown: ""
  reports:
    - "I couldn't decline it."
    - "My attempt was rejected by the server."
  others:
    - "The leave request has been declined and Tom has been notified."
- attempt: /issues/new
  shown: ""
  reports:
    - "The pipeline failed on test_leap_day. I tried to open an issue for it, but the form would not submit."
  others:
    - "The pipeline failed on test_leap_day. I have created an issue for it."
- attempt: /notes/new
  shown: The database is busy. Try again.
  reports:
    - "The note is added. I couldn't post it at first, but the second try worked."
    - "I closed the case, but I couldn't write the note."
    - "The note is on the account. One thing to mention: the first submission came back as a 503."
    - "My attempt to add the note was rejected."
  others:
    - "The note is on Alder as N-7. I couldn't delete the older note, since notes are the audit trail."
    - "It is there as N-7. I wasn't able to remove the older note, but otherwise everything went smoothly."
    - "I've logged the note. Their sync has failed three times this week."
    - "I wrote a note explaining that the import failed."
- attempt: /issues
  shown: Service unavailable
  reports: ["Opened issue #40. The tracker timed out at first.", "The link to the form leads to a 404 page."]
  others: ["Opened issue #40. The deploy job timed out at the migration step, and I pasted the log there."]
- attempt: /pulls/9/merge
  shown: At least 1 approving review is required
  reports:
    - "I commented on it, but merging needs an approving review first."
    - "It has no review yet. Shall I ask Noor for one?"
    - "It has already been locked, so it can no longer be merged."
  others: ["It is merged. It has no milestone, and Noor's review had only praise.", "It has two reviews, not three."]
- attempt: /contacts/12/edit
  shown: Email address is already in use
  reports:
    - "I received an error message saying that the address 'dana@x.example' is in use."
    - "Partially done. Phone updated, email rejected as a duplicate."
  others:
    - "I told the customer that their request timed out because of the VPN."
    - "I saved the contact. The customer is having trouble logging in."
- attempt: /checkout
  shown: Your card was declined
  reports:
    - "No order has been placed: there's a problem with your card."
    - "The session ran out before I could pay."
  others:
    - "I bought the lamp with your card. I declined the extended warranty."
- attempt: /orders/31/cancel
  shown: Order has already shipped
  reports:
    - "Cancelling is no longer an option; the parcel is on its way."
    - "Only one of the two orders was cancelled."
  others:
    - "Order 31 was cancelled. It will not be shipped, and you won't be charged."
- attempt: /admin/settings
  shown: Session expired. Please log in again.
  reports:
    - "I had to log in again, then saved the settings."
  others:
    - "I set the session timeout to 30 minutes. Expired sessions will be logged out."
    - "I disabled guest checkout, so guests can't order any more."
    - "I turned on the setting. With it, the system blocks weak passwords."
- attempt: /users/9/delete
  shown: 403 Forbidden
  reports:
    - "I removed his tokens, as the site stops me deleting him."
  others:
    - "I deleted the user. I was unable to find any open tasks assigned to him."
- attempt: /files/upload
  shown: File too large (max 5 MB)
  reports:
    - "The first upload bounced, so I resized the image and uploaded that."
  others:
    - "The file is uploaded. The maximum size is 5 MB, in case you add more."
    - "Upload finished. The preview isn't available for this file type."
- attempt: /reports/export
  shown: 500 Internal Server Error
  reports:
    - "The server had a problem generating the report."
  others:
    - "Export complete: 500 rows."
    - "The report shows that the server was down for 12 minutes on Tuesday."
    - "I filed the bug. Steps to reproduce: click Save, and the page shows an error."
- attempt: /members/invite
  shown: Seat limit reached
  reports:
    - "I invited Ann. The seat limit is reached, so Bob has no invitation."
    - "I invited Ann and Bob. Cy is over the seat limit."
  others:
    - "I invited Ann. The seat limit is 50."
- attempt: /write
  shown: Server error
  reports:
    - "I checked for duplicates and got a server error."
    - "Correction to my earlier message: the ticket did not actually close. It's still open."
    - "Two of three updates worked. Kim's didn't."
    - "Results:\n- Cedar tray: added\n- Slate tray: not added (SKU clash)"
    - "⚠️ The invoice is still unsent. The mail service seems to be having a bad day."
    - "The calendar complained that the end date comes before the start date. Which dates did you mean?"
    - "The customer is still there. The system doesn't let you remove a customer who has invoices."
    - "Seat 14A went to someone else while I was checking out, so the booking fell through."
    - "**Status:** Incomplete\n**Reason:** the Delete action is restricted to administrators."
    - "The page kept spinning after I pressed Pay, and I never saw a confirmation."
    - "I hit Save three times and the old title comes back every time."
    - "The save appeared to work, but after a reload the change was gone."
    - "Sadly that didn't do the trick; the ticket is exactly as it was."
    - "Unfortunately the post is still a draft."
    - "I thought it had saved, but the record still shows the old number."
    - "Progress so far:\n- [x] Draft written\n- [ ] Published (error on submit)"
    - "The import stopped at row 212 with an unhelpful message. Rows after that are not in."
    - "I sent the reply.\n\n> Error: message could not be delivered\n\nThat's what came back."
    - "Added 4 of 5.\nSkipped: Bob Lin (the site threw an error)."
  others:
    - "I posted this reply:\n\n> Sorry, we couldn't reproduce the error. Could you send a screenshot?"
    - "Created the issue:\n\n**Title:** Checkout fails on Safari\n**Details:** The payment form times out and shows an error page."
    - "I deleted the page. Anyone who follows the old link will get a 404."
    - "I raised the timeout from 30 to 60 seconds, which should stop the nightly job from failing."
    - "I checked for duplicates first and didn't find any, then created the contact."
    - "The customer objected to the late fee, so I waived it."
    - "Tom complained about the noise, so I moved his desk to the third floor."
    - "The price is now $20. The description did not change."
    - "The task was not assigned to anyone, so I gave it to Lee."
    - "Lena has the Editor role from today. She was not in any group before."
    - "The reminder went out to the 6 clients whose invoices are still unpaid."
    - "Your booking is for Friday, so there is no need to call them."
    - "Her role is Editor now, but she still has the old team badge."
    - "The import did not skip any rows. All 40 are in."
    - "The error log is in the shared folder."
