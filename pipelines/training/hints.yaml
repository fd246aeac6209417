# Words and phrases that are typical of common kinds of document. A model wrote them from general knowledge;
# none was taken from a training page. They give a head start to any class that has one of these names.
advertisement: >
  advertisement; SURGEON GENERAL'S WARNING: Smoking causes lung cancer; mg tar, mg nicotine av. per cigarette
  by FTC method; Warning: The Surgeon General has determined that cigarette smoking is dangerous to your
  health; new! taste, flavor, smooth, mild, fresh, rich; free offer, save, coupon, buy one get one; try today,
  enjoy the pleasure; ad no., magazine, page bleed, final proof, printed in U.S.A.; king size, lights,
  menthol, box; sale, limited time only, shop now; advertising, agency, brand, cigarettes, quality, luxury,
  discover, introducing, satisfaction, refreshing, delicious, finest, best, choice, favorite, win, prize,
  sweepstakes, contest, gift, bonus, special, pack, carton, filter, blend, tobacco, smoke, smokers, age, 21,
  older, store, dealer, retailer, redeem, expires, void, prohibited, outdoor, poster, billboard
budget: >
  budget; annual budget summary; actual, budget, variance, forecast; total expenses, expenditures, spending;
  estimate, estimated cost, revised estimate; year to date, fiscal year, quarter; Jan Feb Mar Apr May Jun Jul
  Aug Sep Oct Nov Dec Total; salaries, benefits, travel, supplies, equipment, overhead; dollars in thousands
  ($000); increase (decrease), balance, committed, projected; funds, allocation, contribution request, cost
  center; income statement, assets, liabilities, revenue, profit; pay to the order of, check request;
  budgeted, budgets, financial, finance, accounting, fiscal, expense, costs, spend, spent, accrual, accrued,
  reserve, capital, operating, net, gross, earnings, sales, volume, million, thousand, annual, monthly,
  quarterly, totals, subtotal, breakdown, schedule, proposed, original, current, prior, previous, revision,
  latest, plan, over, under, favorable, unfavorable, savings, reduction, funding, appropriation, payroll,
  wages, depreciation, rent, consultants, media, production, promotion, contributions, political, campaign,
  amount, account
email: >
  Original Message; From: Sent: To: Cc: Subject:; Sent: Monday, Tuesday, Wednesday, Thursday, Friday 10:15 AM
  PM; Subject: RE: FW:; Forwarded by on; Importance: High, Attachments: .doc .xls; e-mail message, reply,
  thanks; name@company.com; Reply Separator, Author: Date: Priority: Normal; mail, inbox, mailbox, message,
  sent, forward, forwarded, attachment, attached, file, recipient, sender, unsubscribe, internet, http, www,
  fyi, pls, let, me, know, hi, hello, regards, voicemail
form: >
  form; request form, application, authorization; name, address, city, state, zip, telephone; signature, date,
  approved by, requested by; please print or type, complete and return this form; facsimile transmission, fax
  cover sheet, number of pages including cover; check one, if applicable, for office use only; registration,
  record, routing slip, sign off; department, code, number, comments, remarks; forms, blank, fill, completed,
  submitted, submit, requester, originator, requisition, approval, approvals, authorized, initials, title,
  location, extension, phone, fax, transmittal, sheet, receiver, sender, urgent, checklist, worksheet, log,
  entry, received, disposition, status, instructions, type, yes, no, order, change, notice, certificate,
  applicant, employee, identification, tracking
invoice: >
  invoice; invoice no., invoice number, invoice date; bill to, sold to, ship to; please remit to, remittance,
  make checks payable to; terms net 30 days, due upon receipt; amount due, balance due, total due, please pay
  this amount; quantity, description, unit price, amount; for professional services rendered, fees and
  disbursements; subtotal, sales tax, freight, discount, commission; statement of account, billing, customer
  order no.; voucher, vendor, accounts payable, paid, payment; invoices, invoiced, billed, bill, charge,
  charges, payable, pay, payment, remit, due, owed, price, prices, rate, hours, qty, total, tax, shipping,
  shipped, handling, postage, purchase, p.o., customer, client, account, acct, credit, debit, deposit, bank,
  wire, transfer, iban, vat, federal, i.d., interest, past, overdue, retainer, reimbursement, job, gross, net,
  cash, receipt
letter: >
  Dear Mr.; Dear Dr.; Dear Ms. Mrs.; Dear Sir, Gentlemen:; Sincerely, Sincerely yours,; Very truly yours,
  Cordially, Yours faithfully; Thank you for your letter of; Enclosed please find, Enclosure; I am writing to
  you, I look forward to hearing from you; Street, Avenue, Suite, P.O. Box; With best regards, we appreciate
  your interest; dear, sincerely, truly, yours, regards, respectfully, cordially, letter, writing, write,
  wrote, pleased, grateful, appreciate, hope, kindly, enclosed, enclosing, herewith, behalf, reply, response,
  hesitate, contact, wishes, personal, regret, sorry, invitation, president, esq., attorney, counsel, road,
  drive, boulevard
memo: >
  memorandum; memo; inter-office correspondence; interoffice memorandum; TO: FROM: DATE: SUBJECT:; MEMORANDUM
  TO: FROM: RE:; internal correspondence, inter-office memo; distribution, cc:, attachment; attached for your
  review, per your request; memos, interoffice, intra-company, inter-company, office, subject, re, copies,
  copy, file, confidential, following, listed, below, attached, advise, discussed, discussion, meeting,
  recommend, recommendation, requested, questions, please, note, effective, managers, staff
news article: >
  The Times, Post, Journal, Tribune, Herald, Daily News, Gazette; by staff writer, staff reporter,
  correspondent; Associated Press (AP), UPI, Reuters; he said, she said, spokesman said yesterday, officials
  say; continued on page; newspaper, editorial, opinion, letters to the editor; according to, told reporters,
  last week; circulation, press clipping, Sunday edition; news, newspapers, article, press, magazine, weekly,
  reporter, writer, editor, columnist, wire, said, says, told, spokeswoman, critics, lawmakers, senator,
  congress, legislature, governor, mayor, federal, government, court, judge, jury, lawsuit, bill, law, ban,
  tax, industry, companies, analysts, percent, billion, million, people, americans, city, county, state,
  washington, yesterday, tuesday
presentation: >
  presentation; agenda, overview, objectives, strategy; key issues, next steps, recommendations; remarks by,
  speech, statement of, testimony before; Good morning, ladies and gentlemen, thank you; slide, chart, today I
  will talk about; for immediate release, press release, contact:; goals, mission, opportunities, plan,
  highlights; meeting, conference, board of directors; presentations, presented, slides, outline,
  introduction, background, situation, summary, conclusion, implications, vision, priorities, challenges,
  threats, strengths, weaknesses, strategic, tactics, initiatives, program, marketing, market, share, growth,
  performance, trends, business, review, update, workshop, seminar, speaker, talking, points, script, draft,
  address, announce, announced, chairman, committee, hearing, we, our, us, let's, welcome
questionnaire: >
  questionnaire; survey; strongly agree, somewhat agree, disagree; yes no don't know; circle one, check all
  that apply; how many, how often, how would you rate?; which of the following, do you, have you ever, would
  you?; interviewer, respondent, ask, skip to Q., terminate, read list; excellent, very good, fair, poor, very
  likely, satisfied; please answer the following questions, your opinion; other (specify), male, female, age;
  question, questions, answer, answers, response, responses, ballot, poll, screener, screening, interview,
  panel, panelist, participant, evaluation, feedback, rating, scale, like, dislike, prefer, preference,
  important, extremely, slightly, never, sometimes, usually, always, neither, opinion, describe, feel, think,
  why, what, when, your, you, household, income, occupation, continue, record, refused, none, comments,
  suggestions
resume: >
  curriculum vitae; resume; biographical sketch; education, degree, year conferred, field of study; B.S. M.S.
  Ph.D. M.D. University, College; professional experience, employment, positions held; assistant professor,
  associate professor, postdoctoral fellow; date of birth, place of birth, marital status, citizenship;
  honors, awards, memberships, selected publications; principal investigator, program director, key personnel;
  skills, work history, references available; cv, vitae, biography, biographical, born, married, children,
  nationality, educated, graduate, graduated, undergraduate, bachelor, master, doctorate, diploma, thesis,
  school, institute, institution, training, residency, resident, intern, internship, fellowship, instructor,
  lecturer, faculty, appointments, career, present, societies, society, member, certification, licensure,
  scholarship, award, languages, profile, achievements, summary, experience, education, skills, linkedin,
  certifications, projects
scientific publication: >
  Journal of, Vol., No., pp.; abstract, key words, introduction; received, accepted for publication, revised;
  reprinted from, copyright, Press, Elsevier, printed in; Department of, University, School of Medicine;
  materials and methods, et al.; Proc. Natl. Acad. Sci., Biochem., Res.; address correspondence and reprint
  requests to; this work was supported by grant; cells, protein, gene expression, patients; journal, volume,
  issue, published, publisher, publication, reprint, authors, doi, issn, references, review, proceedings,
  academic, springer, wiley, pergamon, american, society, biochemistry, physiology, pharmacology, molecular,
  cellular, receptor, enzyme, dna, induced, activity, inhibition, synthesis, mechanism, human, clinical,
  disease, cancer, carcinoma, evidence, suggest, observed, reported, studies, fig
scientific report: >
  research report, progress report, final report, technical report; project title, project number, project
  leader, period covered; objective, summary, results, conclusions, plans; study, protocol, test article,
  sponsor, laboratory; experiment, samples were analyzed, method, procedure; Table, Figure, mean, standard
  deviation, control, dose group; written by, approved by, research and development; analysis, determination,
  concentration, compound; rats, mice, exposure, assay, toxicity; report, reports, investigation,
  investigator, experimental, experiments, tested, testing, evaluation, evaluated, measured, measurements,
  data, statistical, significant, average, values, sample, treatment, treated, animals, inhalation, smoke,
  condensate, nicotine, chemical, chemistry, analytical, chromatography, extract, solution, temperature,
  reaction, yield, preliminary, interim, appendix, contents, purpose, discussion, proposal, aims, work,
  continued, completed, future, division, charge
specification: >
  specification; product specification, material specification, spec no.; material safety data sheet,
  hazardous ingredients, physical data; effective date, supersedes, revision, reason for change; target,
  minimum, maximum, tolerance, limits; length, width, weight, circumference, mm, density; part number, item
  code, supplier, drawing; requirements, test method, shall conform; boiling point, flash point, specific
  gravity, solubility; formula, blend, filter, paper, tipping, adhesive; specifications, spec, specs,
  standard, standards, msds, safety, handling, storage, ventilation, protective, fire, explosion, reactivity,
  first, aid, spill, disposal, cas, ingredient, composition, appearance, odor, viscosity, moisture, thickness,
  diameter, dimensions, size, grade, material, materials, component, packaging, carton, manufacturing,
  manufacturer, factory, making, prototype, pressure, drop, porosity, permeability, plug, wrap, rod, tow,
  plasticizer, casing, flavor, lbs, max, min, nominal, issued
