# The three types of question, each learned from model-written examples.
decision:
  questions:
    team:
      type: choice
      instructions: Who should answer this?
      criteria:
        sales: Prices, plans and contracts
        billing: Invoices, charges and refunds
        support: Something does not work
      examples: tickets.csv
    urgency:
      type: score
      instructions: How urgent is it?
      criteria: [can wait, today, at once]
      examples: urgency.csv
    leaving:
      type: noul
      instructions: The writer is thinking of leaving.
      examples:
        - { label: yes, text: "Fix this or we move to a competitor." }
        - { label: yes, text: "How do I cancel my subscription?" }
        - { label: yes, text: "We will not be renewing next year." }
        - { label: yes, text: "Please close our account and delete our data." }
        - { label: yes, text: "I have had enough and am looking at other vendors." }
        - { label: yes, text: "What notice do we have to give to end the contract?" }
        - { label: yes, text: "We are switching to another provider next month." }
        - { label: yes, text: "One more outage and we cancel." }
        - { label: no, text: "How do I add a colleague to our account?" }
        - { label: no, text: "The export button gives an error." }
        - { label: no, text: "Could you send last month's invoice again?" }
        - { label: no, text: "Thanks, that fixed it." }
        - { label: no, text: "What would ten more seats cost?" }
        - { label: no, text: "The app crashes when I log in." }
        - { label: no, text: "I was charged twice, please refund one payment." }
        - { label: no, text: "Where do I change my password?" }
